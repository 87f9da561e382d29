"""Fits on a Dask frame: the same loop, on sums over partitions. Only these files import Dask."""
