"""Operators, mathematical functions, reductions and matrix algebra."""
