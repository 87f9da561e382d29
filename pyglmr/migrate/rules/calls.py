"""Calls of the library's functions, from their signatures, and of the script's own."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pyglmr.core.catalogue import argument_name
from pyglmr.migrate import kinds
from pyglmr.migrate.analysis import function_name, is_call, label, package_of, words
from pyglmr.migrate.code import (
    Code,
    Passed,
    Untranslatable,
    call_text,
    comment,
    helper,
    is_keyword_argument,
    string,
)
from pyglmr.migrate.inference import returned_kind
from pyglmr.migrate.kinds import Kind, Shape
from pyglmr.migrate.library import Matched, Signature, entries, match, shared_signature
from pyglmr.migrate.rules import formulas
from pyglmr.migrate.rules.functions import DOTS, anonymous, dots, own_signature
from pyglmr.migrate.rules.values import library_function, literal_list
from pyglmr.migrate.translator import GENERAL, REWRITES, Translator, rule
from pyglmr.syntax import Call, Function, Node, Symbol, deparse, walk

# How to translate the argument of a parameter, where a rule needs something special.
Overrides = Mapping[str | None, Callable[[Matched], Code]]

# The names in their `...` are data, and keep R's spelling.
_LABELLING = words(
    """c list data.frame cbind rbind cbind.data.frame rbind.data.frame table ftable expand.grid
    interaction tibble bind_rows bind_cols save recode fct_recode fct_collapse"""
)
# They name a column after the code of an argument that has no name.
_DEPARSING = frozenset({"data.frame", "cbind", "rbind", "cbind.data.frame", "tibble"})
_TABULATING = frozenset({"table", "ftable"})
# The parameter that takes a function, or its name, where it is not called FUN.
_FUNCTION_PARAMETERS = {"do.call": "what"} | dict.fromkeys(
    ("Reduce", "Filter", "Map", "Negate"), "f"
)
# They ignore their argument's names.
_NAMELESS = words("mean sum sd var median min max cor length hist plot lines points")
# They may hand an argument back as it is, where a Python list would not do for a vector.
_KEEPING = frozenset(
    {"list", "print", "invisible", "identity", "structure", "Reduce", "[[<-", "$<-"}
)
# Methods that R reaches through one generic, so that a name may be cut short after `...`.
_LOOSE = frozenset({"hist", "boxplot", "barplot", "legend", "anova", "drop1", "add1"})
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
)
def _method_by_name(t: Translator, node: Call) -> Node:
    """A method called by its full name is what its generic would have chosen."""
    return replace(node, function=Symbol((function_name(node) or "").rpartition(".")[0]))


def _without_ignored(t: Translator, node: Call) -> Call:
    """The call less the arguments that have no effect in R, of which the twin then tells."""
    name = function_name(node) or ""
    ignored = [one.name for one in node.arguments if one.name in _IGNORED_BY_R.get(name, ())]
    t.lines += [comment(f"R ignores the `{one}` given to `{name}`.") for one in ignored]
    return replace(node, arguments=tuple(one for one in node.arguments if one.name not in ignored))


@rule(GENERAL, Call)
def _call(t: Translator, node: Call) -> Code:
    name = function_name(node)
    if name is None:
        return own_call(t, t.value(node.function), node)
    kind = None if package_of(node.function) else _callable_kind(t, name)
    if kind is None:
        return library_call(t, node)
    callee = Code(t.names[name], kind)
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
    codes = [None if one.value == DOTS else t.value(one.value) for one in matched]
    passed = arranged(t, signature, matched, codes, str if labels else argument_name)
    return Code(call_text(callee.atom, passed), kinds.ANY)


def _collects_dots(definition: Function) -> bool:
    takers = [n for n in walk(definition.body) if isinstance(n, Call) and DOTS in n.operands]
    return all(function_name(taker) in _LABELLING for taker in takers)


def library_call(t: Translator, node: Call, overrides: Overrides | None = None) -> Code:
    """Match R's arguments to the signature of our function, and translate each."""
    name = function_name(node) or ""
    function, entry = library_function(t, name, package_of(node.function)), entries()[name]
    arguments = _without_ignored(t, node).arguments
    translated: dict[int, Code] = {}
    methods = entry.methods(None)
    if (
        len(methods) > 1
        and arguments
        and (first := arguments[0]).value
        and not first.name
        and (
            isinstance(first.value, Symbol | Call)
            and not is_call(first.value, "~", "c")
            and first.value != DOTS
        )
    ):
        translated[id(first.value)] = subject = t.value(first.value)
        methods = entry.methods(subject.kind.result)
    signature = shared_signature(methods)
    spell = str if name in _LABELLING else argument_name
    matched = match(name, signature, arguments, loosely=name in _LOOSE or len(methods) > 1)
    if name in _TABULATING and all(one.parameter != "dnn" for one in matched):
        matched = list(map(_named_after_variable, matched))
    overrides = {**formulas.overrides(t, name, matched), **(overrides or {})}
    codes: list[Code | None] = []
    for one in matched:
        if one.value == DOTS:
            codes.append(None)
        elif one.parameter in overrides:
            codes.append(overrides[one.parameter](one))
        else:
            codes.append(translated.get(id(one.value)) or _argument(t, name, one))
    kind = returned_kind(t, entry, methods, list(zip(matched, codes, strict=True)))
    if name in _DEPARSING and all(map(_is_plain_column, matched, codes)):
        matched = [one if one.parameter else _named_after_variable(one) for one in matched]
    elif name == "chisq.test" and "y" in (one.parameter for one in matched):
        codes = list(map(_dimension_title, matched, codes))
    elif name in _DEPARSING:
        codes = _deparsed(t, name, matched, codes)
    return Code(
        call_text(function.text, arranged(t, signature, matched, codes, spell, name in _LABELLING)),
        kind,
    )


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
    return t.operand(one.value) if function in _NAMELESS else t.value(one.value)


def function_value(t: Translator, node: Node) -> Code:
    """R's `match.fun`: a function, or the nearest one of that name."""
    if (name := label(node)) is None:
        return t.value(node)
    kind = t.kind_of(name)
    if _callable_kind(t, name) or (kind and name not in entries()):
        return Code(t.names[name], kind or kinds.ANY)
    return library_function(t, name)


def _named_after_variable(one: Matched) -> Matched:
    """`table(a, b)` names its dimensions after the variables, which Python cannot see."""
    is_variable = isinstance(one.value, Symbol) and one.value != DOTS and not one.name
    return replace(one, name=label(one.value)) if is_variable else one


def _is_plain_column(one: Matched, code: Code | None) -> bool:
    """Whether it has a name, or is a vector that a keyword would name just as R does."""
    is_vector = isinstance(one.value, Symbol) and code is not None and code.kind.is_flat
    return bool(one.name) or (is_vector and is_keyword_argument(label(one.value) or ""))


def _dimension_title(one: Matched, code: Code | None) -> Code | None:
    """`chisq.test` titles its table with its arguments' code. It reads `d["x"]` as `d$x`."""
    text = deparse(one.value)
    if not code or one.parameter not in ("x", "y"):
        return code
    is_guessed = code.text.replace('["', "$").removesuffix('"]') == text
    return code if is_guessed else helper("Named", string(text), code)


def _deparsed(
    t: Translator, function: str, matched: list[Matched], codes: list[Code | None]
) -> list[Code | None]:
    """Give R's own text with each unnamed argument, where the library could not guess it."""
    shapes = {code.kind.shape for code in codes if code}
    makes_frame = function not in ("cbind", "rbind") or (
        function == "cbind" and not shapes <= kinds.ATOMIC
    )

    def with_text(one: Matched, code: Code | None) -> Code | None:
        if (
            code is None
            or one.name
            or one.parameter
            or code.kind.shape in (Shape.FRAME, Shape.LIST)
        ):
            return code
        text = deparse(one.value)
        if code.text == text if isinstance(one.value, Symbol) else not makes_frame:
            return code
        return helper("Named", string(text), code, "implied=True")

    return [with_text(one, code) for one, code in zip(matched, codes, strict=True)]


def arranged(
    t: Translator,
    signature: Signature,
    matched: Sequence[Matched],
    codes: Sequence[Code | None],
    spell: Callable[[str], str],
    ordered: bool = False,
) -> list[Passed]:
    """Python's arguments for R's. `ordered` keeps named and unnamed ones of `...` in order."""
    given = list(zip(matched, codes, strict=True))
    held = {one.parameter: (one, code) for one, code in given if one.parameter and code}
    extra = [(one, code) for one, code in given if not one.parameter or not code]
    overflows = any(not one.name and code for one, code in extra)
    passed: list[Passed] = []
    for position, parameter in enumerate(signature.leading):
        one, code = held.get(parameter, (None, None))
        by_position = overflows or position < signature.unnamed
        if (
            one is None
            or code is None
            or (one.name and not by_position and not _leads(position, one, held))
        ):
            if overflows:
                raise Untranslatable(f"the argument `{parameter}` must come before the others")
            break
        passed.append((None, held.pop(parameter)[1]))
    names = [spell(one.name) for one, _ in extra if one.name]
    last_unnamed = max((n for n, (one, _) in enumerate(extra) if not one.name), default=-1)
    clashes = len(set(names)) < len(names) or not set(names).isdisjoint(
        signature.leading + signature.trailing
    )
    seen = 0
    for one, code in given:
        if code is None:
            passed += dots(t)
        elif one.parameter:
            passed += [(one.parameter, code)] * (one.parameter in held)
            continue
        elif one.name and ordered and (clashes or seen < last_unnamed):
            passed.append((None, helper("Named", string(one.name), code)))
        else:
            passed.append((spell(one.name) if one.name else None, code))
        seen += 1
    return passed


def _leads(position: int, one: Matched, held: Mapping[str, object]) -> bool:
    """A generic finds its method by its first argument, which must have no keyword."""
    return position == 0 and one.parameter in ("object", "x", "model", "fit", "mod", "formula")
