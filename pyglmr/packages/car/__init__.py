"""The package car."""
