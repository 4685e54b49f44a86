"""Sets lorelint up in a repo: what is there, what to write, and the baseline."""
