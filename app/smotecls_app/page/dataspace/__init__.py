"""Real and new rows in the table's own columns."""
