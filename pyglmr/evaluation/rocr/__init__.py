"""ROCR: a classifier's performance at every cutoff."""
