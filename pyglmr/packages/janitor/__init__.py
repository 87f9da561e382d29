"""janitor: clean names, and tables of counts."""
