"""janitor's `clean_names`: the headings of a spreadsheet as plain names in snake case."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import TextLike
from pyglmr.base.frames.groups import group_names
from pyglmr.base.vectors.coercion import strings
from pyglmr.core.argument_types import FrameLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, warn
from pyglmr.core.nested import r_names, rename_columns
from pyglmr.core.values import as_frame
from pyglmr.core.vector import Array
from pyglmr.packages.vctrs import set_groups
from pyglmr.syntax.queries import words

_MICRO = "\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}"
_SIGNS = {"'": "", '"': "", "%": "_percent_", "#": "_number_", "©": "(C)", "®": "(R)"}
# The letters that are no plain letter under an accent.
_LETTERS = words("œoe ŒOE æae ÆAE øo ØO ßss ðd ÐD đd ĐD łl ŁL þth ÞTH ıi")
_SPELLINGS = str.maketrans(
    _SIGNS | {entry[0]: entry[1:] for entry in _LETTERS} | dict.fromkeys(_MICRO, "m")
)
# Where a word starts within a run of letters: `nbClaims`, `HTMLPage`.
_NEW_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def _clean(name: str) -> str:
    parts = unicodedata.normalize("NFKD", name.translate(_SPELLINGS))
    text = "".join(one for one in parts if not unicodedata.combining(one))
    if foreign := next((one for one in text if one.isalpha() and not one.isascii()), None):
        raise Unsupported(f"clean_names cannot spell '{foreign}' of '{name}' in Latin letters")
    cleaned = "_".join(re.findall("[A-Za-z0-9]+", _NEW_WORD.sub("_", text))).lower()
    return cleaned if cleaned[:1].isalpha() else f"x{cleaned}"


def _number_repeats(names: list[str]) -> list[str]:
    while len(set(names)) < len(names):
        seen: Counter[str] = Counter()
        for place, name in enumerate(names):
            seen[name] += 1
            names[place] = name if seen[name] == 1 else f"{name}_{seen[name]}"
    return names


@mirrors("janitor", "make_clean_names")
def make_clean_names(string: TextLike, case: str = "snake") -> Array:
    """Make distinct names of small letters, digits and underscores, with no accents."""
    if case != "snake":
        raise Unsupported(f"names are cleaned to the case 'snake' only, not '{case}'")
    names = strings(string)
    if any(sign in name for name in names for sign in _MICRO):
        warn("Watch out!  The mu or micro symbol is in the input string: it became 'm', not 'u'.")
    return np.array(_number_repeats([*map(_clean, names)]), object)


@mirrors("janitor", "clean_names", returns="frame")
def clean_names(dat: FrameLike, *, case: str = "snake") -> pd.DataFrame:
    """Rename the columns as `make_clean_names` does: "Âge (ans)" becomes "age_ans"."""
    table = as_frame(dat, "dat")
    old = r_names(table).tolist()
    new = make_clean_names(np.array(old, object), case).tolist()
    groups = [new[old.index(name)] for name in group_names(table)]
    return set_groups(rename_columns(table, new), groups)
