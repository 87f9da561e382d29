"""Calls of the library's functions, from their signatures, and of the script's own."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pyglmr.core.catalogue import argument_name
from pyglmr.migrate import static_types as kinds
from pyglmr.migrate.arguments import arranged, titled
from pyglmr.migrate.code import (
    Code,
    Passed,
    Untranslatable,
    call_text,
    comment,
    settled,
    string,
)
from pyglmr.migrate.inference import READERS, Given, read, returned_kind
from pyglmr.migrate.library import Entry, Matched, Signature, entries, match, shared_signature
from pyglmr.migrate.rules import environments, formulas, laziness, limits
from pyglmr.migrate.rules.functions import DOTS, anonymous, dots, note_call, own_signature
from pyglmr.migrate.rules.values import library_function, literal_list, means_stats
from pyglmr.migrate.static_types import Kind, Shape
from pyglmr.migrate.translator import EXPRESSIONS, GENERAL, REWRITES, Translator, rule
from pyglmr.syntax import Argument, Call, Function, Node, Symbol, call, deparse, walk
from pyglmr.syntax.queries import function_name, is_call, label, package_of, text_of, words

# How to translate the argument of a parameter, where a rule needs something special.
Overrides = Mapping[str | None, Callable[[Matched], Code]]

# The names in their `...` are data, and keep R's spelling.
_LABELLING = words(
    """c list data.frame cbind rbind cbind.data.frame rbind.data.frame table ftable expand.grid
    interaction tibble bind_rows bind_cols save recode fct_recode fct_collapse"""
)
# The parameter that takes a function, or its name, where it is not called FUN.
_FUNCTION_PARAMETERS = {"do.call": "what"} | dict.fromkeys(
    ("Reduce", "Filter", "Map", "Negate"), "f"
)
# They ignore their argument's names.
_NAMELESS = words(
    "mean sum sd var median min max cor length hist plot lines points prediction table any all"
)
# Their result has the names of their first argument, and of no other.
_KEEPING_NAMES = words("sqrt exp log abs round plogis ifelse")
# They only read a condition, and hand back no part of it.
_READING = words("sum mean table any all as.numeric as.integer factor as.factor")
# They may hand an argument back as it is, where a Python list would not do for a vector.
_KEEPING = frozenset(
    {"list", "print", "invisible", "identity", "structure", "Reduce", "[[<-", "$<-"}
)
# Methods that R reaches through one generic, so that a name may be cut short after `...`.
_LOOSE = frozenset({"hist", "boxplot", "barplot", "legend", "anova", "drop1", "add1"})
_MAPPING = words("sapply lapply vapply")
_ESTIMATES = Kind(Shape.VECTOR, kinds.Mode.DOUBLE, flat=True)
_LOGITS = {
    "logit": ("qlogis", words("boot faraway gtools arm psych")),
    "inv.logit": ("plogis", words("boot gtools")),
    "ilogit": ("plogis", words("faraway")),
    "invlogit": ("plogis", words("arm")),
}
_PLAIN_CLASSES = words("glm lm negbin factor data.frame try-error error character")
_NA_ACTIONS = ("na.omit", "na.exclude", "na.fail", "na.pass")
# Arguments that scripts often give, and that R's function swallows in its `...` unread.
_IGNORED_BY_R = {
    "predict": ("data", "family"),
    "predict.glm": ("data", "family"),
    "add1": ("data", "family"),
    "drop1": ("data", "family"),
}


@rule(
    REWRITES,
    "as.vector.factor",
    "as.character.factor",
    "anova.glm",
    "residuals.glm",
    "mean.default",
    "summary.glm",
    "confint.glm",
    "vcov.glm",
    "plot.lm",
)
def _method_by_name(t: Translator, node: Call) -> Node:
    """A method called by its full name is what its generic would have chosen."""
    return replace(node, function=Symbol((function_name(node) or "").rpartition(".")[0]))


@rule(REWRITES, *_LOGITS)
def _logit(t: Translator, node: Call) -> Node | None:
    """Several packages have these two. That of car, for one, moves 0 and 1 inwards."""
    name, package = function_name(node) or "", package_of(node.function)
    function, homes = _LOGITS[name]
    loaded = [package] if package else t.surroundings.packages
    if (
        len(node.arguments) != 1
        or not homes.intersection(loaded)
        or (name == "logit" and "car" in loaded)
    ):
        return None
    return Call(Symbol(function), (Argument(node.arguments[0].value),), node.span)


@rule(REWRITES, "is")
def _is(t: Translator, node: Call) -> Node | None:
    """For the classes of fits and of data, `is` is `inherits`."""
    is_plain = len(node.operands) == 2 and text_of(node.operands[1]) in _PLAIN_CLASSES
    return call("inherits", *node.operands) if is_plain else None


def _without_ignored(t: Translator, node: Call) -> Call:
    """The call less the arguments that have no effect in R, of which the twin then tells."""
    name = function_name(node) or ""
    ignored = [one.name for one in node.arguments if one.name in _IGNORED_BY_R.get(name, ())]
    t.lines += [comment(f"R ignores the `{one}` given to `{name}`.") for one in ignored]
    return replace(node, arguments=tuple(one for one in node.arguments if one.name not in ignored))


@rule(EXPRESSIONS, "ifelse")
def _ifelse(t: Translator, node: Call) -> Code:
    def branch(one: Matched) -> Code:
        return laziness.branch(t, one.value, node)

    return library_call(t, node, {"yes": branch, "no": branch})


@rule(EXPRESSIONS, "lag")
def _lag(t: Translator, node: Call) -> Code | None:
    if not means_stats(t, "lag", package_of(node.function)):
        return None
    matched = match("lag", Signature(("x", "k")), node.arguments)
    passed = [(one.name and one.parameter, t.value(one.value)) for one in matched]
    return Code(call_text("r.lag_times", passed))


@rule(GENERAL, Call)
def _call(t: Translator, node: Call) -> Code:
    name = function_name(node)
    if name is None:
        return own_call(t, t.value(node.function), node)
    kind = None if package_of(node.function) else _callable_kind(t, name)
    if kind is None:
        return library_call(t, node)
    callee = t.read(name, kind)
    t.findings.needs_gap |= kind.shape is Shape.GAP
    if kind.shape is Shape.ANY and name in entries():
        # R passes over a variable that holds no function.
        callee = Code(f"({callee} if callable({callee}) else {library_function(t, name)})")
    return own_call(t, callee, node)


def _callable_kind(t: Translator, name: str) -> Kind | None:
    """What the script's variable holds, unless R would pass over it to find a function."""
    kind = t.kind_of(name)
    if kind is None or kind.shape in (Shape.FUNCTION, Shape.ANY):
        return kind
    return kind if kind.shape in (Shape.VALUE, Shape.GAP) and name not in entries() else None


def own_call(t: Translator, callee: Code, node: Call) -> Code:
    """A call of a function that the script holds."""
    if callee.kind.shape in kinds.ATOMIC or callee.kind is kinds.NULL:
        raise Untranslatable(f"`{deparse(node.function)}` is not a function")
    definition = callee.kind.definition
    signature = own_signature(t, definition) if definition else Signature((), (), True, True)
    labels = definition is not None and _collects_dots(definition)

    def spell(name: str) -> str:
        return t.names.spelling(name) if definition else argument_name(name)

    matched = match(deparse(node.function), signature, node.arguments, spell)
    if definition is None:
        laziness.require_no_promise(t, node)
    late = laziness.late_arguments(t, definition, matched) if definition else []

    def translated(one: Matched) -> Code | None:
        if definition and one in late:
            return laziness.promised(t, definition, one)
        return None if one.value == DOTS else t.value(one.value)

    given = [(one, translated(one)) for one in matched]
    passed = arranged(signature, given, lambda: dots(t), str if labels else argument_name)
    for taker in _takers_of_dots(definition) if definition and not labels else ():
        if not t.kind_of(name := function_name(taker) or ""):
            keywords = [
                pair for pair in passed if pair[0] not in signature.leading + signature.trailing
            ]
            limits.require_handed_on(name, 0, keywords)
    if all(code for _, code in given):
        filled = {one.parameter: code.kind for one, code in given if code}
        note_call(t, callee.kind, node.function, filled)
    return Code(call_text(callee.atom, passed), callee.kind.returns or kinds.ANY)


def _takers_of_dots(definition: Function) -> list[Call]:
    return [n for n in walk(definition.body) if isinstance(n, Call) and DOTS in n.operands]


def _collects_dots(definition: Function) -> bool:
    return all(function_name(taker) in _LABELLING for taker in _takers_of_dots(definition))


def library_call(t: Translator, node: Call, overrides: Overrides | None = None) -> Code:
    """Match R's arguments to the signature of our function, and translate each."""
    name = function_name(node) or ""
    function, entry = library_function(t, name, package_of(node.function)), entries()[name]
    arguments = _without_ignored(t, node).arguments
    first, subject = _subject(t, entry, arguments)
    methods = entry.methods(subject.kind.result if subject else None)
    signature = shared_signature(methods)
    matched = match(name, signature, arguments, loosely=name in _LOOSE or len(methods) > 1)
    matched += environments.columns_in_view(t, signature, matched)
    special = {**formulas.overrides(t, name, matched), **(overrides or {})}

    def translated(one: Matched) -> Code | None:
        if one.value == DOTS:
            return None
        if one.parameter in special:
            return special[one.parameter](one)
        if name in _MAPPING and one.parameter == "FUN" and given and given[0][1]:
            return _mapped(
                t,
                one.value,
                given[0][1].kind.item() if given[0][0].parameter == "X" else kinds.ANY,
                matched,
            )
        return subject if one.value is first else _argument(t, name, one)

    given: list[tuple[Matched, Code | None]] = []
    for one in matched:
        given.append((one, translated(one)))
    labels = name in _LABELLING
    spell = str if labels else argument_name
    passed = arranged(signature, titled(name, given), lambda: dots(t), spell, ordered=labels)
    laziness.require_order(t, node, _eager(given, passed), signature.leading + signature.trailing)
    limits.require_supported(name, methods, passed)
    _check_handed_on(t, name, given)
    text, seen = (
        call_text(function.text, passed),
        Given(name, given, next(iter(signature.leading), None)),
    )
    if name in READERS or name == "readRDS":
        return read(text, seen, t.surroundings, t.readings)
    _note_callbacks(t, seen)
    if again := laziness.computed_again(t, name, given):
        text = f"({text}, {again})[0]"
    stray = name in _KEEPING_NAMES and any(
        code and code.stray_names and one.parameter == seen.subject for one, code in given
    )
    return Code(text, returned_kind(seen, methods), stray_names=stray)


def _check_handed_on(
    t: Translator, name: str, given: Sequence[tuple[Matched, Code | None]]
) -> None:
    """`sapply(x, f, ...)` and `do.call(f, list(...))` call `f` with arguments that are in sight."""
    parameter = _FUNCTION_PARAMETERS.get(name, "FUN")
    callee = next((label(one.value) for one, _ in given if one.parameter == parameter), None)
    if not callee or t.kind_of(callee) or callee in _LABELLING:
        return
    passed: list[Passed] = [
        (argument_name(one.name), code)
        for one, code in given
        if one.name and code and not one.parameter
    ]
    listed = next((one.value for one, _ in given if one.parameter == "args"), None)
    if name == "do.call" and isinstance(listed, Call) and listed.name == "list":
        passed = formulas.written_out(t, listed)
    limits.require_handed_on(callee, int(name != "do.call"), passed)


def _eager(given: Sequence[tuple[Matched, Code | None]], passed: Sequence[Passed]) -> list[Matched]:
    """The arguments that Python computes before the call, in its order: keywords come last."""
    keywords = {id(code) for keyword, code in passed if keyword}
    computed = [
        (one, code)
        for one, code in given
        if code and (one.parameter == "FUN" or not (code.is_deferred or code.text[0] == '"'))
    ]
    return [one for one, code in sorted(computed, key=lambda pair: id(pair[1]) in keywords)]


def _note_callbacks(t: Translator, given: Given) -> None:
    """`optim` calls its functions with a vector of numbers, and the rest of its own arguments."""
    rest = {one.name or "": code for one, code in given.arguments if not one.parameter}
    for parameter in ("fn", "gr") if given.name == "optim" else ():
        function, node = given.get(parameter), given.node(parameter)
        if not (function and function.definition and isinstance(node, Symbol)):
            continue
        first, *others = [str(one.name) for one in function.definition.parameters] or [""]
        if rest.keys() <= set(others):
            filled = {name: code.kind for name, code in rest.items() if code} | {first: _ESTIMATES}
            spelled: dict[str | None, Kind] = {
                t.names.spelling(name): kind for name, kind in filled.items()
            }
            note_call(t, function, node, spelled)


def _mapped(t: Translator, node: Node, item: Kind, matched: Sequence[Matched]) -> Code:
    """The function that `sapply` calls on each item of a vector."""
    function = function_value(t, node) if not isinstance(node, Function) else None
    definition = function.kind.definition if function else node
    # Other arguments might take the first parameter, or another's default.
    if (
        not isinstance(definition, Function)
        or not definition.parameters
        or any(not one.parameter for one in matched)
    ):
        return function or anonymous(t, node, deferred=False)  # type: ignore[arg-type]
    name = str(definition.parameters[0].name)
    if function is None:
        return anonymous(t, definition, deferred=False, known={name: item})
    note_call(t, function.kind, node, {t.names.spelling(name): item})
    return function


def _subject(
    t: Translator, entry: Entry, arguments: Sequence[Argument]
) -> tuple[Node | None, Code | None]:
    """A generic's first argument and its translation, whose kind may tell the method."""
    first = arguments[0].value if arguments and not arguments[0].name else None
    if len(entry.methods(None)) == 1 or not first or first == DOTS or is_call(first, "~", "c"):
        return None, None
    return first, t.value(first)


def _argument(t: Translator, function: str, one: Matched) -> Code:
    if one.parameter == "na_action" and label(one.value) in _NA_ACTIONS:
        return Code(string(label(one.value) or ""))
    if isinstance(one.value, Function):
        return anonymous(t, one.value, deferred=function in _KEEPING or function == "Vectorize")
    if one.parameter == _FUNCTION_PARAMETERS.get(function, "FUN"):
        return function_value(t, one.value)
    is_handed_on = one.parameter is None and "apply" in function
    if function not in _KEEPING and not is_handed_on and (items := literal_list(t, one.value)):
        return items
    is_read = function in _READING or one.parameter in ("test", "condition")
    code = t.test(one.value) if is_read else t.operand(one.value)
    is_followed = function in _KEEPING_NAMES and (
        function == "ifelse" or one.parameter in ("x", "q")
    )
    return code if function in _NAMELESS or is_followed else settled(code)


def function_value(t: Translator, node: Node) -> Code:
    """R's `match.fun`: a function, or the nearest one of that name."""
    if (name := label(node)) is None:
        return t.value(node)
    kind = t.kind_of(name)
    if _callable_kind(t, name) or (kind and name not in entries()):
        return t.read(name, kind or kinds.ANY)
    return library_function(t, name)
