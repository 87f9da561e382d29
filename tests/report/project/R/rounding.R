tidy <- function(x) round(x, 3)
