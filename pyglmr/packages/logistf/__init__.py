"""logistf: Firth's logistic regression, with its profile intervals and tests."""
