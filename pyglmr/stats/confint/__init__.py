"""Confidence intervals and profile likelihoods."""
