"""Finds the features that a category has beyond the built-in ones."""
