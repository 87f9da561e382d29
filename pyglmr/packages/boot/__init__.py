"""The package boot."""
