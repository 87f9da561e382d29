"""haven: the files of SPSS, Stata and SAS, and values with labels."""
