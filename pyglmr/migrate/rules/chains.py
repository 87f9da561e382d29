"""A pipeline of verbs as one chain of methods: pandas' own where they mean what dplyr means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyglmr.migrate.code import Code, Passed, call_text, is_keyword_argument, string, strings
from pyglmr.migrate.rules.masks import OnOwnRows
from pyglmr.migrate.static_types import NUMERIC, Kind, Mode, Shape
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Argument, Call, Node
from pyglmr.syntax.queries import is_call, label, negated_operand

# The functions whose calls are the steps of a chain. The rules for them add their names.
CHAINED: set[str] = set()
_STORED = NUMERIC | {Mode.LOGICAL}


@dataclass(frozen=True, slots=True)
class FirstStep(Code):
    """`r.verb(d, x)`, which is written `d.pipe(r.verb, x)` if another step follows."""

    piped: str = ""


def translate_frame(t: Translator, node: Node) -> tuple[Code, bool]:
    """The frame that a step works on, and whether it is itself a step."""
    data = t.value(source := t.rewritten(node))
    is_step = isinstance(source, Call) and t.builtin(source) in CHAINED
    if is_step and isinstance(data, FirstStep):
        data = Code(data.piped, data.kind)
    return data, is_step


def as_step(code: Code, data: Code, follows_step: bool) -> Code:
    """The call `code`, whose first argument is `data`, as the next link of a chain."""
    function, _, rest = code.text.partition("(")
    if data.kind.shape is not Shape.FRAME or not rest.startswith((f"{data},", f"{data})")):
        return code
    piped = f"{data.atom}.pipe({function}{rest.removeprefix(data.text)}"
    return Code(piped, code.kind) if follows_step else FirstStep(code.text, code.kind, piped=piped)


def as_method(method: str, data: Code, kind: Kind, follows_step: bool) -> Code:
    """In a chain, columns are picked by `loc`, which the formatter puts on a line of its own."""
    link = f".loc[:, {method[1:]}" if method.startswith("[") else method
    if follows_step:
        return Code(data.atom + link, kind)
    return FirstStep(data.atom + method, kind, piped=data.atom + link)


def pandas_method(
    verb: str, frame: Kind, given: Sequence[Argument], passed: Sequence[Passed]
) -> str | None:
    """What follows the frame's text, where a method of pandas gives what the verb gives.

    Only a tibble can have groups, which pandas would ignore. `filter` and `arrange` are never
    pandas' own: they number the rows again, and treat NA and text otherwise.
    """
    if frame.shape is not Shape.FRAME or not given or frame.tibble:
        return None
    if verb == "mutate":
        return _assignment(passed)
    values = [one.value for one in given if one.value]
    dropped: Sequence[Node | None] = [negated_operand(one) for one in values]
    if verb == "select" and len(dropped) == 1 and isinstance(listed := dropped[0], Call):
        values = dropped = listed.operands if is_call(listed, "c") else values
    names = [label(one) or "" for one in (dropped if all(dropped) else values)]
    titles = [one.name or "" for one in given]
    if len(set(names)) < len(names) or not all(_is_plain_column(frame, one) for one in names):
        return None
    if verb == "select" and not any(titles):
        return f".drop(columns={strings(names)})" if all(dropped) else f"[{strings(names)}]"
    is_free = frame.complete and len({*titles, *frame.columns}) == len(titles) + len(frame.columns)
    if verb == "rename" and all(titles) and is_free and not any(dropped):
        pairs = (f"{string(old)}: {string(new)}" for old, new in zip(names, titles, strict=True))
        return f".rename(columns={{{', '.join(pairs)}}})"
    return None


def _is_plain_column(frame: Kind, name: str) -> bool:
    """Whether the frame surely has it, as a vector and not as a matrix."""
    return frame.has(name) and frame.columns[name].mode is not Mode.UNKNOWN


def _assignment(passed: Sequence[Passed]) -> str | None:
    """`assign` aligns by label, so it serves for numbers computed on the frame's own rows."""
    for name, code in passed:
        is_name = name and is_keyword_argument(name) and name not in ("self", "by")
        if not is_name or not isinstance(code, OnOwnRows) or code.kind.mode not in _STORED:
            return None
    return call_text(".assign", passed)
