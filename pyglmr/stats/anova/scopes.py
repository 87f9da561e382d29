"""Which terms may leave or enter a model: `drop.scope` and `add.scope`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from pyglmr.core.argument_types import FormulaLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.formula.terms import Terms
from pyglmr.stats.formulas import terms
from pyglmr.stats.generics import ModelLike

# A term as the set of its variables' names, so that `a:b` is `b:a`.
Term = frozenset[str]


@lru_cache(maxsize=16)
def term_sets(held: Terms) -> dict[Term, str]:
    """Each term with its label, in the model's order."""
    sets = (frozenset(held.names[i] for i in term) for term in held.terms)
    return dict(zip(sets, held.term_labels, strict=True))


def find_droppable(current: Terms, lower: Terms | None = None) -> list[str]:
    """The labels of the terms outside `lower` that no other such term contains."""
    present, kept = term_sets(current), term_sets(lower) if lower else {}
    _require_all("lower", [label for term, label in kept.items() if term not in present])
    free = [term for term in present if term not in kept]
    wider = [term for term in free if len(term) > 1]
    return [present[term] for term in free if not any(term < other for other in wider)]


def find_addable(current: Terms, upper: Terms) -> list[str]:
    """The labels of the terms of `upper` whose margins in `upper` are all in the model."""
    present, allowed = term_sets(current), term_sets(upper)
    _require_all("upper", [label for term, label in present.items() if term not in allowed])
    absent = [term for term in allowed if term not in present]
    return [
        allowed[term]
        for term in absent
        if len(term) == 1 or not any(other < term for other in absent)
    ]


def _require_all(side: str, strays: list[str]) -> None:
    def complaint(labels: Iterable[str]) -> str:
        listed = ", ".join(f"‘{label}’" for label in labels)
        return f"{side} scope has term{'s' * (len(strays) > 1)} {listed} not included in model"

    if strays and side == "lower":
        raise PyglmrError(complaint(strays))
    if strays:
        raise PyglmrError(
            f"the scope leaves out {', '.join(strays)}: write it as '~ . + ...' to keep the "
            f"model's terms (R says: {complaint(['NA'] * len(strays))})"
        )


@mirrors("stats", "drop.scope", in_formula=True)
def drop_scope(
    terms1: FormulaLike | Terms | ModelLike, terms2: FormulaLike | Terms | ModelLike | None = None
) -> Array:
    """List the terms that can be dropped: those that no other term contains.

    Parameters
    ----------
    terms1
        A model, a formula or its terms.
    terms2
        The terms that must stay.

    Returns
    -------
    array
        Their labels.

    Examples
    --------
    >>> r.drop_scope("~ a * b + c").tolist()
    ['c', 'a:b']
    """
    return np.array(
        find_droppable(terms(terms1), None if terms2 is None else terms(terms2)), object
    )


@mirrors("stats", "add.scope", in_formula=True)
def add_scope(
    terms1: FormulaLike | Terms | ModelLike, terms2: FormulaLike | Terms | ModelLike
) -> Array:
    """List the terms that can be added: those whose margins are already there.

    Parameters
    ----------
    terms1
        A model, a formula or its terms.
    terms2
        The largest model.

    Returns
    -------
    array
        Their labels.

    Examples
    --------
    >>> r.add_scope("~ a + b", "~ a * b * c").tolist()
    ['c', 'a:b']
    """
    return np.array(find_addable(terms(terms1), terms(terms2)), object)
