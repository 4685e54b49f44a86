"""Scores a collection's docs and lists them in INDEX.md."""
