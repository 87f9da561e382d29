"""lmtest: tests of coefficients, of nested models and of constant variance."""
