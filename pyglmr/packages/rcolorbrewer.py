"""Cynthia Brewer's palettes."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.vector import Array


@mirrors("RColorBrewer", "brewer.pal")
def brewer_pal(n: int, name: str) -> Array:
    """`n` colours, 3 at least, of the ColorBrewer palette `name`, such as "Set1" or "Blues"."""
    listed = Path(__file__).with_name("brewer.txt").read_text(encoding="ascii").splitlines()
    sets = [line.split()[1:] for line in listed if line.startswith(f"{name} ")]
    if not sets or name == "#":
        raise PyglmrError(f"{name} is not a valid palette name for brewer.pal")
    if n < 3:
        warn("minimal value for n is 3, returning requested palette with 3 different levels")
    if n > (most := len(sets[-1])):
        warn(
            f"n too large, allowed maximum for palette {name} is {most}\n"
            "Returning the palette you asked for with that many colors"
        )
    count = min(max(int(n), 3), most)
    chosen = next(codes for codes in sets if len(codes) >= count)
    return np.array([f"#{code}" for code in chosen[:count]], object)
