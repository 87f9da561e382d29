"""Check ordinary Python, with no cell markers, against R. See docs/ports.md."""
