"""Text: joining, formatting and patterns."""
