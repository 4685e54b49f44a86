"""Reads and writes Markdown, and knows nothing of agents."""
