"""lubridate: dates and times read by the order of their parts, and those parts."""
