"""R's package stats."""
