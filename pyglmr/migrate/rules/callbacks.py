"""What a function of the library gives to the script's function that it calls."""

from __future__ import annotations

from dataclasses import replace

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code
from pyglmr.migrate.inference import CallInfo
from pyglmr.migrate.inference.results import parameters_of_optim
from pyglmr.migrate.library import Matched, match, signature_of, traits
from pyglmr.migrate.rules.calls import AFTER_CALL, function_value, library_call, translate_argument
from pyglmr.migrate.rules.functions import note_call, translate_anonymous
from pyglmr.migrate.static_types import Kind, Mode, Rows, Shape
from pyglmr.migrate.translator import EXPRESSIONS, Translator, rule
from pyglmr.syntax import Call, Function, Node, Symbol
from pyglmr.syntax.queries import function_name


@rule(EXPRESSIONS, "sapply", "lapply", "vapply")
def _apply_to_items(t: Translator, node: Call) -> Code:
    """`FUN` is called on each item of `X`."""
    mirror, item = traits(function_name(node)), static_types.ANY

    def translate_vector(one: Matched) -> Code:
        nonlocal item
        code = translate_argument(t, mirror, one)
        item = code.kind.item()
        return code

    def translate_function(one: Matched) -> Code:
        matched = match(mirror.name, signature_of(mirror.function), node.arguments)
        # Other arguments might take the first parameter, or another's default.
        if any(not other.parameter for other in matched):
            return translate_argument(t, mirror, one)
        return _function_of_item(t, one.value, item)

    return library_call(t, node, {"X": translate_vector, "FUN": translate_function})


def _function_of_item(t: Translator, node: Node, item: Kind) -> Code:
    if isinstance(node, Function):
        known = {str(first.name): item for first in node.parameters[:1]}
        return translate_anonymous(t, node, deferred=False, known=known)
    function = function_value(t, node)
    if (definition := function.kind.definition) and definition.parameters:
        first = t.names.spelling(str(definition.parameters[0].name))
        note_call(t, function.kind, node, {first: item})
    return function


@rule(AFTER_CALL, "cv.glm")
def _note_cost(t: Translator, code: Code, given: CallInfo) -> Code:
    """`cost` is given the responses of some rows, and their predictions."""
    function, node = given.get("cost"), given.node("cost")
    if function and function.definition and isinstance(node, Symbol):
        mu = Kind(Shape.VECTOR, Mode.DOUBLE, True, flat=True, bare=True, array=True, rows=Rows())
        names = [t.names.spelling(str(one.name)) for one in function.definition.parameters]
        if len(names) > 1 and "..." not in (one.name for one in function.definition.parameters):
            note_call(t, function, node, {names[0]: replace(mu, present=True), names[1]: mu})
    return code


@rule(AFTER_CALL, "optim")
def _note_objective(t: Translator, code: Code, given: CallInfo) -> Code:
    """`optim` calls its functions with a vector of numbers, and the rest of its own arguments."""
    rest = {one.name or "": value for one, value in given.arguments if not one.parameter}
    for parameter in ("fn", "gr"):
        function, node = given.get(parameter), given.node(parameter)
        if not (function and function.definition and isinstance(node, Symbol)):
            continue
        first, *others = [str(one.name) for one in function.definition.parameters] or [""]
        if rest.keys() <= set(others):
            filled = {name: one.kind for name, one in rest.items() if one}
            filled[first] = parameters_of_optim(given.first)
            spelled: dict[str | None, Kind] = {
                t.names.spelling(name): kind for name, kind in filled.items()
            }
            note_call(t, function, node, spelled)
    return code
