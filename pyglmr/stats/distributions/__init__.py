"""Densities, tails and quantiles."""
