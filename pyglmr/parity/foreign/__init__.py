"""Other libraries' fits and tests, read through one small adapter each. See docs/ports.md."""
