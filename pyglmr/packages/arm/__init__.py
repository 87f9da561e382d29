"""arm: the short display of a fit, and binned residuals (Gelman and Hill 2007)."""
