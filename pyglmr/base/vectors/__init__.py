"""Making vectors and matrices, and their types, names and order."""
