"""The size of a notebook's figures."""

from __future__ import annotations

from typing import Any

Inches = tuple[float, float]
USUAL_SIZE: Inches = (7.0, 5.0)
_SMALLEST, _LARGEST = 2.5, 20.0


def figure_size(options: dict[str, Any]) -> Inches:
    """On a smaller page R has no room for its margins, and fails."""
    asked: list[Any] = [options.get(name) for name in ("fig.width", "fig.height")]
    width, height = (
        min(max(float(size), _SMALLEST), _LARGEST) if _is_size(size) else usual
        for size, usual in zip(asked, USUAL_SIZE, strict=True)
    )
    return width, height


def _is_size(value: Any) -> bool:
    return isinstance(value, int | float) and value > 0
