"""Plots, on matplotlib."""

__all__: list[str] = []
