"""ROCR: measures of a classifier at every cutoff, and their plots."""
