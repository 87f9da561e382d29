"""Judge what the twin did against what R did."""
