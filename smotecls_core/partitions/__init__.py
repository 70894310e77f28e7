"""Folders of Parquet files: the pipeline runs on a sample, and Dask carries it to the rest."""
