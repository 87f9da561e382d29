"""Data frames and the apply family."""

__all__: list[str] = []
