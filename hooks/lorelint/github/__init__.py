"""GitHub: its REST API, and the workflows that lorelint offers."""
