"""Families, links, one IRLS loop, and glm and lm with their methods."""

__all__: list[str] = []
