"""performance: checks of a fit, and measures of what it explains."""
