"""caret's measures of predicted classes."""
