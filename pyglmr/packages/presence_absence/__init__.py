"""PresenceAbsence: the accuracy of predicted probabilities, and the choice of a threshold."""
