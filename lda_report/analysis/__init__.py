"""Runs the fits, checks and validation. What cannot be computed, and why, is a value like any other."""
