"""Vectors, factors, matrices and lists, with R's rules for positions and missing values."""

__all__: list[str] = []
