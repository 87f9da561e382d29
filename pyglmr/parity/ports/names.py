"""When two names are one: of variables, of a model's terms, of rows and of columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from pyglmr.syntax.names import variable_name

# A call that only says how to code its first argument, as in `C(f, Treatment("a"))`.
_CODING = re.compile(
    r"""\b(?:C|Q|(?:as\.)?factor|relevel)\(\s*["']?([\w. ]+?)["']?\s*"""
    r"(?:,(?:[^()]|\([^()]*\))*)?\)"
)
_DECORATION = re.compile(r"\b(?:np|numpy|math)\.|\bI(?=\()|(?<=\[)T\.|(?<=\d)\.0\b")
_PUNCTUATION = re.compile(r"[^\w<>=+^-]|_")
# Names that libraries and people give to one thing.
_SYNONYMS = (
    "intercept const constant",
    "estimate estimates coef coefs coefficient coefficients beta params",
    "stderror se stderr bse standarderror",
    "statistic z t zvalue tvalue tvalues stat",
    "pvalue p p-value pval pvalues pr>z pr>t p>z p>t",
    "25 0025 lower low conflow cilow cilower",
    "975 0975 upper high confhigh cihigh ciupper",
)
_HEADINGS = {name: group.split()[0] for group in _SYNONYMS for name in group.split()}
_LOGICALS = {"false": "0", "true": "1"}


def name_key(variable: str) -> str:
    """`fit.aic`, `fit_aic` and `fitAIC` have one key."""
    return variable_name(variable).replace("_", "").casefold()


@lru_cache(maxsize=65_536)
def term_key(label: str) -> str:
    """`fb`, `f_b`, `f[b]` and `C(f)[T.b]` have one key, as `a:b` and `b:a` have."""
    count = 1
    while count:
        label, count = _CODING.subn(r"\1", label)
    label = _DECORATION.sub("", label.replace("**", "^"))
    parts = (_PUNCTUATION.sub("", part).casefold() for part in label.split(":"))
    key = ":".join(sorted(filter(None, parts)))
    return "intercept" if _HEADINGS.get(key) == "intercept" else _LOGICALS.get(key, key)


def heading_key(name: str) -> str:
    """As `term_key`, and the usual headings of a table of coefficients have one key each."""
    return _HEADINGS.get(term_key(name), term_key(name))


def pair_names(
    r: Sequence[str], python: Sequence[str], keys: Sequence[Callable[[str], str]] = (str, term_key)
) -> dict[int, int]:
    """Python's position for each of R's, by the first key that gives it one partner alone."""
    pairs: dict[int, int] = {}
    for key in keys:
        taken = set(pairs.values())
        theirs = {at: key(name) for at, name in enumerate(r) if name and at not in pairs}
        ours = {at: key(name) for at, name in enumerate(python) if name and at not in taken}
        counts = Counter(theirs.values()), Counter(ours.values())
        places = {found: at for at, found in ours.items()}
        unique = (at for at, found in theirs.items() if counts[0][found] == 1 == counts[1][found])
        pairs |= {at: places[theirs[at]] for at in unique}
    return pairs
