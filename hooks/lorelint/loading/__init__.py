"""Finds text that its author believes is in force, and that no agent loads."""
