"""Which source docs are sealed, and what may still change in them."""
