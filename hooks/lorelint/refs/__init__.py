"""References in docs, and what git proves has become of them."""
