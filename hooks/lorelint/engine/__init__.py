"""Runs checks, and applies severities, ignore comments, the baseline and fixes to what they yield."""
