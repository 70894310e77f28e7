"""What each column holds: its role, and its cells as numbers."""
