"""Ways to look at data: summaries, tables and text."""

__all__: list[str] = []
