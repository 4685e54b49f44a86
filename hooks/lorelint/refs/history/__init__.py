"""When a line was written, and what became of the files since."""
