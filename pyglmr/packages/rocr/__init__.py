"""The package ROCR."""
