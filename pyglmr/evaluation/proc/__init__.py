"""pROC: ROC curves, their areas and their comparison."""
