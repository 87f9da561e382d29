"""caret: `train` for linear and generalized linear models, its resamples and its measures."""
