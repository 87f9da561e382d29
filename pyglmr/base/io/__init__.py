"""Reading and writing files, and the data sets."""
