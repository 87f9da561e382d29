"""A twin's format, and the helpers that only twins call."""
