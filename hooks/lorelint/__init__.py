"""Keeps what coding agents are told short, true and consistent. No Python API is public."""
