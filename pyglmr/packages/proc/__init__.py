"""The package pROC."""
