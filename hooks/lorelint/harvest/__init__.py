"""Turns what one project learned into cards that the next can use."""
