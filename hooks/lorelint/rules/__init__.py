"""The catalogue of rules, one module a check."""
