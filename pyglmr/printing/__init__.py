"""R's number formats and layouts."""

__all__: list[str] = []
