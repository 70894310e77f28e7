"""A network for each method that decodes its new rows."""
