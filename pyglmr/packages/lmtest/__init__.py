"""The package lmtest."""
