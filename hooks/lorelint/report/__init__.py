"""Gathers what `lorelint report` shows."""
