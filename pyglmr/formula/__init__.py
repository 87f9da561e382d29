"""Terms, model frames, contrasts and design matrices."""

__all__: list[str] = []
