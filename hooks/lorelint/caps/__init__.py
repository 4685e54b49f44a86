"""Keeps living docs, and all that an agent loads, within their caps."""
