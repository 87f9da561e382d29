"""stargazer: tables of models side by side, and of summary statistics."""
