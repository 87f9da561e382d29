"""What every folder shares: R's values, errors, options, departures and the catalogue."""
