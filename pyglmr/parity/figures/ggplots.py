"""What a figure of ggplot2 plots."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyglmr.parity.outcomes import Finding
from pyglmr.parity.values import Value

if TYPE_CHECKING:
    from pyglmr.parity.compare_values import ValueComparer


def watch() -> None:
    """Start to note what the twin draws."""


def drawn() -> list[Value]:
    """What the twin drew since the last call."""
    return []


def compare(r: list[Value], python: list[Value], values: ValueComparer) -> list[Finding]:
    return []
