"""leaps: the best subsets of the predictors of a linear model."""
