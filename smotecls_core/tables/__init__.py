"""Real tables in, faithful tables out: reading, column roles, encoding, blending and writing."""
