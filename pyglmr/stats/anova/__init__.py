"""`anova`, `drop1` and `add1`."""
