"""The R code that stands between braces in glue's templates."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from pyglmr.syntax.tree import Call, Constant, Node, Span, Symbol, walk

# A doubled brace, a field in which a quoted brace closes nothing, or a lone brace.
TEMPLATE_TOKEN = re.compile(r"""\{\{|\}\}|\{((?:[^{}"'`]|"[^"]*"|'[^']*'|`[^`]*`)*+)\}|([{}])""")
_FUNCTIONS = (Symbol("glue"), Symbol("str_glue"))


def attach_fields(statements: Iterable[Node], parse: Callable[[str], Node | None]) -> None:
    """Give each template its code, so that whatever looks for names or effects finds those too.

    `parse` gives None for text that is no R expression.
    """
    for node in [part for statement in statements for part in walk(statement)]:
        if not isinstance(node, Call) or not any(one in _FUNCTIONS for one in walk(node.function)):
            continue
        for given in node.arguments:
            if not given.name and isinstance(text := given.value, Constant):
                tokens = TEMPLATE_TOKEN.finditer(text.value) if isinstance(text.value, str) else ()
                fields = [parse(token[1].strip()) for token in tokens if token[1] is not None]
                found = tuple(field for field in fields if field)
                for part in (part for field in found for part in walk(field)):
                    # Its offsets were into the field, and not into the script.
                    object.__setattr__(part, "span", Span())
                object.__setattr__(text, "fields", found)
