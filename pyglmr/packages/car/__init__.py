"""car: tests of terms, hypotheses and outliers, and variance inflation."""
