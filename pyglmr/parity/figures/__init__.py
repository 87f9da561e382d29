"""Figures, compared by what they plot. Each graphics system has an R file and a Python file."""
