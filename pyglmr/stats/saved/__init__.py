"""Models that come from a file: R's saved fits, and the description of a model without its rows."""
