"""R's classical tests."""
