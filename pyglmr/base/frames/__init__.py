"""Making, joining, reshaping and subsetting data frames."""
