"""Chooses what a model should compare, checks what it answers, and keeps the log."""
