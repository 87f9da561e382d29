"""R's variable names in Python."""

from __future__ import annotations

import keyword
import unicodedata
from functools import lru_cache

# What a twin's own code relies on: its imports, and the builtins that `migrate` writes.
_RESERVED = {"r", "np", "pd", "p9", "print", "globals", "callable"}


@lru_cache(maxsize=4096)
def variable_name(r_name: str) -> str:
    """`a.b` gives `a_b`, `lambda` gives `lambda_`, `r` gives `r_` and `2nd fit` `_2nd_fit`."""
    # Python reads identifiers in this normal form.
    letters = unicodedata.normalize("NFKC", r_name)
    name = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in letters)
    if not name.isidentifier():
        name = f"_{name}"
    is_special = name.startswith("__") and name.endswith("__")
    if is_special:
        return f"{name}var"
    return f"{name}_" if keyword.iskeyword(name) or name in _RESERVED else name
