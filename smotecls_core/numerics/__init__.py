"""Neighbours, densities, networks and threads, with no knowledge of tables."""
