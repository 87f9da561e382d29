"""A shared design on which a model keeps its span, whichever other terms stand beside it."""

from __future__ import annotations

import math
from dataclasses import replace

from pyglmr.formula.columns import Layout, Part
from pyglmr.formula.contrasts import indicators
from pyglmr.formula.terms import Terms
from pyglmr.stats.anova.scopes import term_sets
from pyglmr.stats.model.classes import Model


def make_self_sufficient(layout: Layout, terms: Terms, model: Model) -> Layout:
    """`layout`, with a column for each level where contrasts lean on a term that `model` lacks."""
    own = dict(zip(term_sets(model.terms), model.layout.parts, strict=True))
    constant = model.terms.intercept or any(
        len(parts) == 1 and parts[0].coding for parts in own.values()
    )

    def leans(term: frozenset[str], name: str) -> bool:
        if term in own:
            before = next(p for p in own[term] if model.terms.names[p.position] == name)
            return not _is_contrasted(before)
        rest = term - {name}
        return not (any(rest <= other for other in own) if rest else constant)

    parts = [
        [
            _code_in_full(part)
            if _is_contrasted(part) and leans(term, terms.names[part.position])
            else part
            for part in held
        ]
        for term, held in zip(term_sets(terms), layout.parts, strict=True)
    ]
    widths = [math.prod(len(part.suffixes) for part in held) for held in parts]
    return layout if widths == layout.widths else replace(layout, parts=parts, widths=widths)


def _is_contrasted(part: Part) -> bool:
    return part.coding is not None and len(part.suffixes) < part.coding.count


def _code_in_full(part: Part) -> Part:
    assert part.coding
    coding = indicators([str(level) for level in range(part.coding.count)])
    return Part(part.position, coding.suffixes, coding)
