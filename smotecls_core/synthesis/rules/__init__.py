"""Rules between columns that the real rows obey, and how they are found."""
