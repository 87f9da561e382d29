"""Iteratively reweighted least squares on sums over blocks of rows. It knows no labels."""
