"""The package broom."""
