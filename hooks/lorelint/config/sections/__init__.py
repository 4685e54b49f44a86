"""One module a top-level configuration key. Annotations are the schema; defaults are the defaults."""
