"""Run each side, and note what it does."""
