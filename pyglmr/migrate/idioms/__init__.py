"""Whole idioms of R that have a plain form in Python. Importing this puts them before the rules."""

from __future__ import annotations

from collections.abc import Callable

from pyglmr.migrate import rules  # noqa: F401
from pyglmr.migrate.code import Code
from pyglmr.migrate.idioms.matching import Idiom, Site
from pyglmr.migrate.idioms.table import CHANGES, VALUES
from pyglmr.migrate.rules.assignments import ASSIGNMENT_IDIOMS
from pyglmr.migrate.rules.named_items import NamedItem, as_scalar
from pyglmr.migrate.translator import EXPRESSIONS, GENERAL, Translator
from pyglmr.syntax import Call, walk

# An idiom's parts are translated twice, which would take too long in deeply nested code.
_MOST_NODES = 40


def _put_first(head: str, idioms: list[Idiom]) -> Callable[[Translator, Call], Code | None]:
    rule = EXPRESSIONS.get(head)

    def translate_generally(t: Translator, node: Call) -> Code:
        return (rule and rule(t, node)) or GENERAL[Call](t, node)

    def translate(t: Translator, node: Call) -> Code:
        is_small = all(count < _MOST_NODES for count, _ in enumerate(walk(node)))
        site, length = Site(t, node), len(t.lines)
        idiom = site.find(idioms) if is_small else None
        if idiom is None or len(t.lines) > length:
            site.restart()
            return translate_generally(t, node)
        site.rely()
        # The general rule knows what the value is, and the idiom how Python holds it.
        kind = idiom.gives(site, translate_generally(t, node).kind)
        if idiom.alone:
            alone = Code(site.fill(idiom.alone), as_scalar(kind))
            return NamedItem(site.fill(idiom.python), kind, alone=alone)
        # An idiom may come down to one of its words.
        word = site.codes.get(idiom.python.strip("{}"))
        return Code(site.fill(idiom.python), kind, word.binding if word else idiom.binding)

    return translate


def _write_change(t: Translator, node: Call) -> bool:
    site = Site(t, node)
    if (idiom := site.find(CHANGES)) is None:
        site.restart()
        return False
    site.rely()
    site.write_change(idiom)
    return True


for _head in {idiom.head for idiom in VALUES}:
    EXPRESSIONS[_head] = _put_first(_head, [idiom for idiom in VALUES if idiom.head == _head])
ASSIGNMENT_IDIOMS.append(_write_change)
