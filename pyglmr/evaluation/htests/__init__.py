"""Hypothesis tests, whose results R calls `htest`."""
