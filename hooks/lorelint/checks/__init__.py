"""One module a check: it takes the run and yields diagnostics."""
