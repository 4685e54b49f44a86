"""Moves a section of a long doc into a file of its own, and proposes which to move."""
