"""gplots' conversion of colours."""

from __future__ import annotations

from typing import Any

from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Vector
from pyglmr.graphics.colours import ColourLike, colours


@mirrors("gplots", "col2hex")
def col2hex(cname: ColourLike) -> Any:
    """Turn R's colour names or numbers into text such as "#FF0000", which matplotlib reads.

    A colour that is not opaque keeps its opacity, as two more digits.
    """
    return pack(Vector(colours(cname), scalar=len(unpack(cname)) == 1))
