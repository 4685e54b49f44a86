"""Decides which learnings and rules still earn their place."""
