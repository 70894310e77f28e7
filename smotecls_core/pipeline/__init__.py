"""The settings, the list of methods, and their run on a data set or a file."""
