"""readr: text files read as tibbles."""
