"""dplyr: verbs on frames and their groups."""
