"""When a function first reads each of its parameters, and what it may have done by then."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from pyglmr.migrate.effects import Effect, Effects, watches_code
from pyglmr.migrate.library import mirrored
from pyglmr.syntax import Call, Function, Node, Symbol
from pyglmr.syntax.queries import (
    ASSIGNMENTS,
    function_name,
    is_call,
    label,
    results,
    root,
    variables,
)

# By function of control: how many of its first arguments it surely computes.
_CHOOSING = {"if": 1, "while": 1, "switch": 1, "ifelse": 1, "&&": 1, "||": 1, "%||%": 1, "for": 2}
_CHOOSING |= {"repeat": 0, "on.exit": 0, "replicate": 1, "stopifnot": 1}
_LEAVING = ("return", "break", "next")
_KEEPING = (*ASSIGNMENTS, "list", "c", "return", "{", "(", "if", "invisible", "structure")


@dataclass(slots=True)
class FirstRead:
    """What may come before a parameter is surely read."""

    effects: Effect = Effect.NONE
    assigned: set[str] = field(default_factory=set)
    # How many parameters are surely read before it. None if some path never reads it.
    turn: int | None = None
    # It may first be read under `try` or the like.
    is_watched: bool = False
    # It may first be read by a function that outlives the call.
    is_captured: bool = False


@dataclass(frozen=True, slots=True)
class _Circumstances:
    is_sure: bool = True
    is_watched: bool = False
    is_captured: bool = False


def find_first_reads(body: Node, names: list[str], effects: Effects) -> dict[str, FirstRead]:
    """Follow `body` in the order in which R runs it."""
    found = {name: FirstRead() for name in names}
    unread, may_have_left = dict(found), False
    for node, place in _in_order(body):
        if isinstance(node, Symbol) and (reading := unread.get(node.name)):
            reading.is_watched |= place.is_watched
            reading.is_captured |= place.is_captured
            if place.is_sure and not may_have_left and node.name not in reading.assigned:
                reading.turn = len(found) - len(unread)
                del unread[node.name]
        elif isinstance(node, Call) and not place.is_captured:
            may_have_left |= is_call(node, *_LEAVING)
            target = root(node.operands[0]) if is_call(node, *ASSIGNMENTS, "for") else None
            for reading in unread.values():
                reading.effects |= effects.of_call(node, in_function=True)
                reading.assigned.update(filter(None, [target]))
    return found


def _in_order(body: Node) -> Iterator[tuple[Node, _Circumstances]]:
    """Each symbol as it is read, and each call once its arguments are computed."""
    waiting = [(body, _Circumstances(is_captured=isinstance(body, Function)), False)]
    while waiting:
        node, place, is_opened = waiting.pop()
        if is_opened or isinstance(node, Symbol):
            yield node, place
        elif isinstance(node, Function):
            own = {one.name for one in node.parameters}
            inner = _Circumstances(False, place.is_watched, place.is_captured)
            free = (name for name in variables(node) if name not in own)
            waiting += [(Symbol(name), inner, False) for name in free]
        elif isinstance(node, Call):
            waiting.append((node, place, True))
            waiting += [(part, where, False) for part, where in reversed(_parts(node, place))]


def _parts(node: Call, place: _Circumstances) -> list[tuple[Node, _Circumstances]]:
    name, parts = function_name(node) or "", node.operands
    if name in ("missing", "::", ":::"):
        return []
    if name in ("$", "@"):
        parts = parts[:1]
    elif name in ASSIGNMENTS and parts:
        parts = [*parts[1:], *(parts[:1] if isinstance(parts[0], Call) else [])]
    # The script's own function may itself leave an argument for later.
    is_opaque = name.replace(".", "_").isidentifier() and name not in mirrored()
    is_known = name in (*_KEEPING, "force", "with", "within", "subset", "transform")
    sure = _CHOOSING.get(name, 0 if watches_code(name) else len(parts))
    found: list[tuple[Node, _Circumstances]] = [(node.function, place)]
    for position, part in enumerate(parts):
        is_kept = isinstance(part, Function) and (name in _KEEPING or is_opaque)
        is_handed_on = (
            is_opaque and not is_known and name not in _CHOOSING and not watches_code(name)
        )
        where = _Circumstances(
            place.is_sure and position < sure and not is_handed_on,
            place.is_watched or watches_code(name),
            place.is_captured or is_kept,
        )
        found.append((part, where))
    return found


def is_result(body: Node, name: str) -> bool:
    """Whether the function may hand the parameter back, and with it its invisibility."""
    waiting = list(results(body))
    while waiting:
        node = waiting.pop()
        if isinstance(node, Call) and watches_code(function_name(node)) and node.operands:
            waiting += results(node.operands[0])
        elif isinstance(node, Symbol) and label(node) == name:
            return True
    return False
