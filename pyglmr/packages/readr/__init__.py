"""The package readr."""
