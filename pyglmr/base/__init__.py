"""R's packages base and utils."""
