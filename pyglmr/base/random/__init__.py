"""R's random stream and the usual distributions."""

__all__: list[str] = []
