"""Stepwise selection, cross-validation and resampling."""

__all__: list[str] = []
