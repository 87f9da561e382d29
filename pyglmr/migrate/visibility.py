"""Whether R prints the value of an expression at the top level."""

from __future__ import annotations

from collections.abc import Iterable

from pyglmr.migrate.effects import is_invisible
from pyglmr.migrate.forcing import is_result
from pyglmr.migrate.library import mirrored
from pyglmr.migrate.static_types import Shape
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Call, Function, Node, Symbol, call, children
from pyglmr.syntax.queries import (
    ASSIGNMENTS,
    LOOPS,
    argument,
    function_name,
    is_call,
    is_false,
    label,
    results,
    tails,
)

# Invisible when they set something, and visible when they are asked for it.
_SETTING = {"par", "options", "RNGkind", "palette"}
# By function: the position of the argument whose value it hands back, visible or not.
_TRANSPARENT = {
    "with": -1,
    "local": 0,
    "identity": 0,
    "force": 0,
    "suppressWarnings": 0,
    "suppressMessages": 0,
    "withCallingHandlers": 0,
}


def is_visible(t: Translator, node: Node) -> bool | None:
    """None if only running the code will tell."""
    return _common_visibility(t, tails(node))


def returns_visibly(t: Translator, body: Node) -> bool | None:
    return _common_visibility(t, results(body))


def function_returns_visibly(t: Translator, node: Function) -> bool | None:
    """A promise that the function hands back is as visible as its code is."""
    if any(is_result(node.body, name) for name in t.callers.promises(node)):
        return None
    return returns_visibly(t, node.body)


def _common_visibility(t: Translator, nodes: Iterable[Node | None]) -> bool | None:
    answers = {
        node is not None and _tail_is_visible(t, node)
        for node in nodes
        if not is_call(node, "stop")
    }
    return answers.pop() if len(answers) == 1 else None if answers else False


def _tail_is_visible(t: Translator, node: Node) -> bool | None:
    node = t.rewritten(node)
    if is_call(node, "{") and children(node)[1:]:
        return is_visible(t, node)
    if isinstance(node, Symbol) and node.name in t.promises:
        return None
    if not isinstance(node, Call):
        return True
    if isinstance(head := node.function, Call) and head.name == "(":
        inner = head.operands[0]
        return function_returns_visibly(t, inner) if isinstance(inner, Function) else True
    name, operands = function_name(node) or "", node.operands
    if t.bridging and t.bridging.hides_visibility(t, node):
        return None
    kind, definition = t.kind_of(name), t.names.definitions.get(name)
    if isinstance(definition, Function) and (given := _function_handed_to(definition, node)):
        return _tail_is_visible(
            t, Call(given if isinstance(given, Symbol) else call("(", given), ())
        )
    is_unwritten = kind is None or (kind.shape is Shape.FUNCTION and kind.returns is None)
    if isinstance(definition, Function) and is_unwritten and name not in mirrored():
        return _later_function_is_visible(t, name, definition)
    if kind and kind.shape is Shape.FUNCTION:
        return kind.visible
    if name in _TRANSPARENT and operands:
        return returns_visibly(t, operands[_TRANSPARENT[name]])
    if name == "try" and operands:
        return False if is_visible(t, operands[0]) is False else None
    if name == "tryCatch":
        watched = [one.value for one in node.arguments if one.value and one.name != "finally"]
        bodies = (part.body if isinstance(part, Function) else part for part in watched)
        return _common_visibility(t, (result for body in bodies for result in results(body)))
    if name == "do.call" and operands and (callee := label(operands[0])):
        return _tail_is_visible(t, call(callee))
    if name == "summary" and operands:
        held = t.kind_of(label(operands[0]) or "")
        classes = getattr(held.result, "r_class", ()) if held else ()
        prints_itself = not {"infl", "bestglm", "logistf"}.isdisjoint(classes)
        is_made_here = is_call(operands[0], "influence.measures", "bestglm", "logistf")
        return not (prints_itself or is_made_here)
    return _library_call_is_visible(name, node)


def _function_handed_to(definition: Function, node: Call) -> Node | None:
    """The argument of `node`, if all that the function returns is the value of calling it."""
    names = [parameter.name for parameter in definition.parameters]
    called = {one.name if isinstance(one, Call) else None for one in results(definition.body)}
    if len(called) != 1 or (name := called.pop()) not in names or name == node.name:
        return None
    named = [one.name for one in node.arguments if one.name]
    free = [other for other in names if other not in named]
    placed = dict(zip(free, (one.value for one in node.arguments if not one.name), strict=False))
    given = argument(node, str(name)) or placed.get(name)
    return given if isinstance(given, Symbol | Function) else None


def _later_function_is_visible(t: Translator, name: str, definition: Function) -> bool | None:
    """For a function that is not translated yet. A call of itself counts as visible."""
    if name in t.being_asked:
        return True
    t.being_asked.add(name)
    try:
        return function_returns_visibly(t, definition)
    finally:
        t.being_asked.discard(name)


def _library_call_is_visible(name: str, node: Call) -> bool:
    if name in _SETTING:
        sets = any(one.name not in (None, "no.readonly") for one in node.arguments)
        takes_names = name in ("par", "options") or not node.operands
        return not sets and takes_names and all(map(_is_query, node.operands))
    if name == "error.threshold.plot":
        wanted = argument(node, "opt.thresholds") or argument(node, "opt.methods")
        return wanted is not None and not is_false(wanted)
    if name == "boxcox":
        return is_false(argument(node, "plotit") or argument(node, "plot"))
    if name in ("hist", "boxplot", "barplot"):
        return is_false(argument(node, "plot"))
    return not (name in ASSIGNMENTS or name in LOOPS or is_invisible(name))


def _is_query(node: Node) -> bool:
    return is_call(node, "c") or (not isinstance(node, Call) and hasattr(node, "value"))
