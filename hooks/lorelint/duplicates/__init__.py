"""Finds what is said twice, or said both ways, by its wording."""
