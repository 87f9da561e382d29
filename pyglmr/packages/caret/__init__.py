"""The package caret."""
