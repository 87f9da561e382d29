"""bestglm: the best subset of the predictors of a glm, by a criterion."""
