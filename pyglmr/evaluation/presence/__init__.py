"""PresenceAbsence: accuracy and thresholds, for a table of plots, observations and predictions."""
