"""Doubtful rows, and what to do with them."""
