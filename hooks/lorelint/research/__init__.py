"""`lorelint research`: the index, then the contradiction pass."""
