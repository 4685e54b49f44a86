"""Asks a model whether what the living docs say is true of the code."""
