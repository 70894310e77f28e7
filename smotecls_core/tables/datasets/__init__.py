"""Labelled rows, encoded for the models and split for testing."""
