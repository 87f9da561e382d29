"""The stepwise search."""
