"""pROC: ROC curves, with intervals and tests for their areas."""
