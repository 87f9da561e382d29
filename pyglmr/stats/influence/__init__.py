"""What each row does to a fit."""
