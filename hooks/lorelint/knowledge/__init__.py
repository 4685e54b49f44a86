"""What the files mean."""
