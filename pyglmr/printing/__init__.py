"""R's number formats and layouts."""
