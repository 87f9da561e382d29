"""The package ggplot2, on plotnine."""
