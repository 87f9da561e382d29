"""nnet: multinomial logistic regression."""
