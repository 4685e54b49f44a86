"""The ways in which diagnostics are written out."""
