"""boot: the bootstrap, its intervals, and the cross-validation of a glm."""
