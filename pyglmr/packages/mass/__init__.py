"""The package MASS."""
