"""ggplot2's grammar. Numbers and labels are computed here as in R, and plotnine draws them."""
