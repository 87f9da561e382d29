"""Arguments that R computes late, or not at all. They stay plain wherever that cannot show."""

from __future__ import annotations

from collections.abc import Sequence

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Binding, Code, Untranslatable, comment
from pyglmr.migrate.effects import Effect
from pyglmr.migrate.forcing import FirstRead, find_first_reads, is_result
from pyglmr.migrate.library import Matched, match, model_functions, traits
from pyglmr.migrate.rules.functions import DOTS, own_signature, promise, thunk
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Call, Function, Node
from pyglmr.syntax.queries import (
    assigned_variables,
    function_name,
    is_call,
    is_expression,
    label,
    variables,
)


def branch(t: Translator, node: Node, whole: Call) -> Code:
    """A branch of the call of `ifelse`, which R computes only if some item takes it."""
    if not is_expression(node):
        function = thunk(t, node)
        return Code(function.text, function.kind.returns or static_types.ANY, Binding.LAMBDA)
    code = t.operand(node)
    if not t.effects_of(node) and _changed_by(t, whole.operands).isdisjoint(variables(node)):
        return code
    return Code(f"lambda: {code}", code.kind, Binding.LAMBDA)


def _changed_by(t: Translator, arguments: Sequence[Node]) -> set[str]:
    """The variables that computing these may assign."""
    changing = [node for node in arguments if Effect.CHANGES in t.effects_of(node)]
    return t.names.superassigned.union(*map(assigned_variables, changing)) if changing else set()


def _arguments_whose_order_shows(
    t: Translator, matched: Sequence[Matched], effects: Effect
) -> list[Matched]:
    """The arguments that have one of the `effects`, or read a variable that another assigns."""
    changed = _changed_by(t, [one.value for one in matched])
    return [
        one
        for one in matched
        if effects & t.effects_of(one.value) or changed.intersection(variables(one.value))
    ]


def require_order(
    t: Translator, node: Call, eager: Sequence[Matched], order: Sequence[str]
) -> None:
    """Refuse a call of the library unless Python computes its arguments in R's order.

    `eager` holds those that are computed before the call, in Python's order, and `order` the
    function's parameters.
    """
    name = function_name(node) or ""
    acting = _arguments_whose_order_shows(t, eager, Effect.ACTS)
    callbacks = [one.value for one in eager if one.parameter == "FUN"]
    is_own = any(
        isinstance(one, Function) or label(one) in t.names.definitions for one in callbacks
    )
    if is_own and any(not one.parameter for one in acting):
        raise _unknown_order_error(name)
    if len(acting) < 2:
        return
    is_known = "in order" in traits(name).hints
    if not is_known and any(one.parameter for one in acting):
        raise _unknown_order_error(name)
    written = [one.value for one in node.arguments]
    turns = [
        (
            order.index(one.parameter) if one.parameter else len(order),
            next((place for place, value in enumerate(written) if value is one.value), 0),
        )
        for one in acting
    ]
    # Some of R's functions, such as `rep` and `round`, follow the order in which they are written.
    places = [place for _, place in turns]
    if turns != sorted(turns) or places != sorted(places):
        raise _unknown_order_error(name)


def _unknown_order_error(function: str) -> Untranslatable:
    return Untranslatable(
        f"the result depends on the order in which `{function}` computes its arguments:"
        " assign them to variables first"
    )


def data_computed_again(
    t: Translator, name: str, given: Sequence[tuple[Matched, Code | None]]
) -> Code | None:
    """The `data` that R's `glm` computes a second time, if that shows, as a draw does.

    Other functions of a formula compute theirs several times, and a refit does so once more.
    """
    codes = {one.parameter or one.name: (one.value, code) for one, code in given if code}
    is_fitting = name == "update" or name in model_functions()
    if not is_fitting and not any(is_call(one.value, "~") for one, _ in given):
        return None
    acting = [key for key in ("data", "formula") if key in codes and _acts(t, codes[key][0])]
    if not acting:
        return None
    subject = given[0][1].kind.result if name == "update" and given[0][1] else None
    function = next((one for one, fit in model_functions().items() if fit is subject), name)
    if "data once" in traits(function).hints and not t.effects.has_refits:
        return None
    if function != "glm" or acting != ["data"] or t.effects.has_refits:
        reason = f"R computes the `{acting[0]}` of `{name}` more than once: assign it first"
        raise Untranslatable(reason)
    t.lines.append(comment("R's glm computes its `data` a second time, after the fit."))
    return codes["data"][1]


def _acts(t: Translator, node: Node) -> bool:
    # A promise is computed once, however often it is read.
    return Effect.ACTS in t.effects.of(node)


def _must_wait(t: Translator, node: Node, reading: FirstRead, body: Node, name: str) -> bool:
    """Whether to compute the argument before the call could differ from computing it when read."""
    own, read = t.effects_of(node), set(variables(node))
    if Effect.CHANGES in own or (
        read & t.names.superassigned and Effect.CHANGES in reading.effects
    ):
        return True
    if reading.is_captured and any(t.may_change(variable) for variable in read):
        return True
    if not own:
        return False
    if reading.turn is None or reading.is_watched or Effect.CHANGES in reading.effects:
        return True
    if Effect.ACTS in own:
        return bool(t.effects.noticed & reading.effects) or is_result(body, name)
    return Effect.ACTS in reading.effects and t.effects.are_watched


def late_arguments(t: Translator, function: Function, matched: Sequence[Matched]) -> list[Matched]:
    """The arguments that the script's own function must be given as promises."""
    names = {t.names.spelling(str(one.name)): str(one.name) for one in function.parameters}
    found = find_first_reads(function.body, list(names.values()), t.effects)

    def name_of(one: Matched) -> str:
        return names[one.parameter] if one.parameter else "..."

    late = [
        one
        for one in matched
        if _must_wait(t, one.value, found[name_of(one)], function.body, name_of(one))
    ]
    filled = set(map(name_of, matched))
    defaults = [one.value for one in function.parameters if one.name not in filled and one.value]
    rivals = _arguments_whose_order_shows(t, matched, t.effects.noticed)
    if any(Effect.ACTS in t.effects.of(default) for default in defaults):
        # The function may compute such a default before it reads them.
        return [one for one in matched if one in late or one in rivals]
    # Python computes them as they are written only if that is the order of the parameters too.
    turns = [(found[name_of(one)].turn or 0, list(found).index(name_of(one))) for one in rivals]
    keys = [*zip(*turns, strict=True), [bool(one.name) for one in rivals]]
    is_in_order = all(list(key) == sorted(key) for key in keys)
    if len(rivals) > 1 and (not is_in_order or any(one in late for one in rivals)):
        return [one for one in matched if one in late or one in rivals]
    return late


def promise_argument(t: Translator, function: Function, one: Matched) -> Code | None:
    """The promise for an argument. The next translation makes the function read it as one."""
    names = (str(parameter.name) for parameter in function.parameters)
    name = next((name for name in names if t.names.spelling(name) == one.parameter), "...")
    if one.value == DOTS or not t.callers.delay(function, name, t.effects_of(one.value)):
        raise Untranslatable("an argument that R computes late is handed on too many times")
    return promise(t, one.value)


def require_no_promise(t: Translator, node: Call) -> None:
    """Refuse the call of a function that is not known, if one that it may be computes late."""
    if not any(map(t.effects_of, node.operands)):
        return
    for function in t.callers.passed_around:
        try:
            signature = own_signature(t, function)
            matched = match("", signature, node.arguments, t.names.spelling)
        except Untranslatable:
            continue
        names = [str(one.name) for one in function.parameters]
        found = find_first_reads(function.body, names, t.effects).values()
        is_watched = any(reading.is_watched for reading in found)
        for one in late_arguments(t, function, matched):
            if is_watched or Effect.ACTS in t.effects_of(one.value):
                raise Untranslatable(
                    "it is not known when this function computes its arguments:"
                    " assign them to variables first"
                )
