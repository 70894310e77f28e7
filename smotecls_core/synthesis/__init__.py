"""How many new rows, from which parents, and where each came from."""
