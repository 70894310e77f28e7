"""Drives the page as a user would, for the tests and the benchmarks."""
