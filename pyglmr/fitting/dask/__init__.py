"""Fits on data that stay in Dask's partitions."""
