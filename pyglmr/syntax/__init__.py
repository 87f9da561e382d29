"""R text to a tree, and back: one parser for formulas and scripts."""
