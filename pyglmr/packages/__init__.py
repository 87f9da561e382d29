"""Other R packages, each with its text and its plots."""
