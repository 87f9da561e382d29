"""Functions applied to items, groups and margins."""
