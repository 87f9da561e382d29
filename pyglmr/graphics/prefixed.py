"""Graphical parameters whose prefix names a part of a plot, as in ROCR and pROC."""

from __future__ import annotations

from typing import Any

Look = dict[str, Any]


def pop_prefixed(par: Look, name: str) -> Look:
    """Move out of `par` the parameters that start with `name`, as in `text_cex`."""
    own = [key for key in par if key.startswith(f"{name}_")]
    return {key.removeprefix(f"{name}_"): par.pop(key) for key in own}
