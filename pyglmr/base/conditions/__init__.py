"""Raising and catching errors, warnings and messages."""
