"""Calls of the script's own functions, where a parameter is handed to a verb by `{{ }}`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code, Passed, Untranslatable, call_text, string
from pyglmr.migrate.library import match
from pyglmr.migrate.rules.functions import own_signature
from pyglmr.migrate.rules.injection import embraced, embraced_names, outside_masks
from pyglmr.migrate.rules.masks import function_of
from pyglmr.migrate.rules.selections import is_selection, selection
from pyglmr.migrate.translator import GENERAL, REWRITES, Translator, rule
from pyglmr.syntax import Call, Constant, Function, Node, Symbol, deparse, walk
from pyglmr.syntax.queries import is_call, variables

# What `Translator.builtin` gives for a function that the script defines.
_OWN_FUNCTION = ""


@dataclass(frozen=True, slots=True)
class _AsCode(Symbol):
    """An argument that is passed as code. To pass it computes nothing, as for a variable."""

    code: Node = field(kw_only=True)


@rule(REWRITES, _OWN_FUNCTION)
def _mark_quoted_arguments(t: Translator, node: Call) -> Node | None:
    kind = t.kind_of(node.name) if node.name else None
    definition = kind.definition if kind else None
    if definition is None or not (names := embraced_names(definition)):
        return None
    if any(isinstance(one, _AsCode) for one in node.operands):
        return None
    parameters = {t.names.spelling(name): name for name in names}
    signature = own_signature(t, definition)
    quoted = set()
    for one in match(deparse(node.function), signature, node.arguments, t.names.spelling):
        if one.parameter in parameters and not isinstance(one.value, Constant):
            _require_always_embraced(definition, parameters[one.parameter])
            quoted.add(id(one.value))
    arguments = (
        replace(one, value=_AsCode("", code=one.value))
        if one.value and id(one.value) in quoted
        else one
        for one in node.arguments
    )
    return replace(node, arguments=tuple(arguments)) if quoted else None


def _require_always_embraced(definition: Function, name: str) -> None:
    count = sum(embraced(part) == Symbol(name) for part in walk(definition.body))
    if list(variables(definition.body)).count(name) > count:
        raise Untranslatable(f"the function reads `{name}` both in `{{{{ }}}}` and as a value")


@rule(GENERAL, _AsCode)
def _quoted(t: Translator, node: _AsCode) -> Code:
    """The argument in each of the forms that a verb may want: as values, or as a selection."""
    code, frame = node.code, static_types.FRAME
    if inner := embraced(code):
        return outside_masks(t, inner)
    if any(map(embraced, walk(code))):
        raise Untranslatable("`{{ }}` within an argument that is itself embraced")
    title = code.name if isinstance(code, Symbol) else deparse(code)
    passed: list[Passed] = [(None, string(title))]
    if not isinstance(code, Symbol) or t.kind_of(code.name):
        chosen = _attempt(t, lambda: selection(t, frame, code)) if is_selection(code) else None

        def compute() -> Code:
            return function_of(t, frame, lambda _: t.operand(code), code)

        if chosen and is_call(code, "c") and any(variables(code)):
            # Columns end to end are of no use as the values of a verb.
            computed = None
        else:
            computed = _attempt(t, compute) if chosen else compute()
        passed += [(None, computed)] if computed else []
        passed += [("columns", chosen)] if chosen else []
    return Code(call_text("r.Quoted", passed), static_types.ANY)


def _attempt(t: Translator, translate: Callable[[], Code]) -> Code | None:
    restart = t.checkpoint()
    try:
        return translate()
    except Untranslatable:
        restart()
        return None
