"""dplyr's verbs. What refers to columns becomes a function of the frame, or a selection."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code, Passed, Untranslatable, call_text, helper, string
from pyglmr.migrate.library import Matched, Signature, mirrored, signature_of
from pyglmr.migrate.rules import limits
from pyglmr.migrate.rules.calls import library_call
from pyglmr.migrate.rules.conditions import row_filter
from pyglmr.migrate.rules.functions import DOTS
from pyglmr.migrate.rules.masks import arguments_of, function_of, select_columns
from pyglmr.migrate.rules.values import IN_VIEW, library_function, literal_list
from pyglmr.migrate.static_types import Kind, Mode, Shape
from pyglmr.migrate.translator import EXPRESSIONS, Translator, rule
from pyglmr.syntax import (
    Argument,
    Call,
    Constant,
    Function,
    Node,
    Symbol,
    call,
    constant,
    deparse,
    walk,
)
from pyglmr.syntax.queries import function_name, is_call, label, mentions, package_of, words

_SELECTORS = words(
    "c - ! : ( & | starts_with ends_with contains matches everything any_of all_of where"
)
# The verbs that name a new column after its code, if it is given no name.
_NAMING = words("mutate transmute summarise summarize group_by count add_count distinct")
_KEEPING_COLUMNS = words("filter arrange group_by ungroup slice drop_na mutate")
_SCOPED = ("mutate", "summarise", "summarize")
# How a verb reads one argument, given the kind of the frame at that point.
Reader = Callable[[Translator, Kind, Node], Code]


def pronoun_name(t: Translator, node: Node) -> Code | None:
    """The name of the column that `.data[[v]]` or `.data$x` stands for."""
    if not isinstance(node, Call) or node.name not in ("$", "[[") or len(node.operands) != 2:
        return None
    if node.operands[0] != Symbol(".data"):
        return None
    name = node.operands[1]
    return t.value(constant(label(name)) if node.name == "$" else name)


def _function_of_columns(t: Translator, frame: Kind, node: Node) -> Code:
    if isinstance(node, Constant):
        return t.value(node)
    return function_of(t, frame, lambda _: t.operand(node), node)


def _condition(t: Translator, frame: Kind, node: Node) -> Code:
    return function_of(t, frame, lambda _: row_filter(t, node), node)


def key(t: Translator, frame: Kind, node: Node) -> Code:
    """A column's name, or else a function that computes a column."""
    if isinstance(node, Symbol):
        return Code(string(node.name), frame.column(node.name))
    return _function_of_columns(t, frame, node)


def selection(t: Translator, frame: Kind, node: Node) -> Code:
    if isinstance(node, Call) and is_call(node, "all_of", "one_of") and len(node.operands) == 1:
        return literal_list(t, node.operands[0]) or t.value(node.operands[0])
    held = t.kind_of(node.name) if isinstance(node, Symbol) else None
    if held and label(node) not in frame.columns and (frame.complete or held.mode is Mode.TEXT):
        return t.value(node)
    if isinstance(node, Constant):
        return t.value(node)
    for part in walk(node):
        if isinstance(part, Call) and (name := function_name(part) or "") not in _SELECTORS:
            raise Untranslatable(f"pyglmr's selections have no `{name}`", name)
    return Code(string(deparse(node)))


_VERBS: dict[str, Reader] = {
    **dict.fromkeys(
        ("mutate", "transmute", "summarise", "summarize", "slice"), _function_of_columns
    ),
    "filter": _condition,
    **dict.fromkeys(
        ("arrange", "group_by", "count", "distinct", "ungroup", "tally", "add_count"), key
    ),
    **dict.fromkeys(("select", "rename", "pull", "drop_na", "relocate"), selection),
}
# After one of these, the next is written as a step of `pipe`.
CHAINED = set(_VERBS)
_OPTIONS: dict[str, Reader] = {"wt": key} | dict.fromkeys(
    ("by", "var", "before", "after"), selection
)
# The options that dplyr spells with no leading dot.
_UNDOTTED = {
    "count": ("wt", "sort", "name"),
    "tally": ("wt", "sort", "name"),
    "add_count": ("name",),
    "pull": ("var",),
}


@rule(EXPRESSIONS, *_VERBS)
def _verb(t: Translator, node: Call) -> Code:
    name, package = function_name(node) or "", package_of(node.function)
    function = library_function(t, name, package)
    first = node.arguments[0] if node.arguments else Argument(None)
    if not first.value or first.name not in (None, ".data", "x"):
        raise Untranslatable(f"`{name}` is not given its frame first", name)
    if DOTS in node.operands:
        raise Untranslatable(f"`{name}` cannot read columns out of `...`", name)
    data = t.value(source := t.rewritten(first.value))
    kind = data.kind.with_some_rows() if data.kind.shape is Shape.FRAME else static_types.FRAME
    kind = replace(kind, tibble=kind.tibble or name == "group_by")
    passed, kind = _arguments(t, name, node, kind)
    kind = _result_kind(name, kind, node.arguments[1:])
    if is_call(source, *CHAINED) and data.kind.shape is Shape.FRAME:
        return Code(call_text(f"{data.atom}.pipe", [(None, function), *passed]), kind)
    return Code(call_text(function.text, [(None, data), *passed]), kind)


def _result_kind(verb: str, frame: Kind, arguments: Sequence[Argument]) -> Kind:
    if verb in _KEEPING_COLUMNS or verb == "pull":
        return static_types.VALUE if verb == "pull" else frame
    if verb == "select" and not any(one.name for one in arguments):
        kind = select_columns(frame, call("c", *(one.value for one in arguments if one.value)))
        # The columns that make the groups stay too.
        return replace(kind, complete=False)
    sources = {label(one.value) or "": one.name or "" for one in arguments}
    if verb == "rename" and sources.keys() <= frame.columns.keys():
        columns = {sources.get(name, name): kind for name, kind in frame.columns.items()}
        return replace(frame, columns=columns)
    if verb in ("relocate", "add_count"):
        return replace(frame, complete=False)
    if verb in ("select", "rename"):
        return frame.with_other_columns()
    columns = {
        name: frame.columns[name] for one in arguments if (name := one.name or "") in frame.columns
    }
    is_counted = verb == "count" and not any(one.name in ("wt", "name") for one in arguments)
    if is_counted and "n" not in sources:
        columns["n"] = static_types.as_column(static_types.COUNT)
    return Kind(Shape.FRAME, columns=columns)


def _arguments(t: Translator, verb: str, node: Call, frame: Kind) -> tuple[list[Passed], Kind]:
    """A verb's arguments after the frame, and the frame's kind once they have added to it."""
    signature = signature_of(mirrored()[verb].function)
    items: list[Passed] = []
    options: list[Passed] = []
    for given in node.arguments[1:]:
        if given.value is None:
            continue
        if option := _option(verb, signature, given.name or ""):
            read = _OPTIONS.get(option)
            options.append((option, read(t, frame, given.value) if read else t.value(given.value)))
            continue
        if isinstance(given.value, Call) and is_call(given.value, "across"):
            items.append((given.name, _across(t, verb, frame, given.value)))
            frame = _after_across(frame, given.value)
            continue
        read, title = _VERBS[verb], given.name
        if read in (key, selection) and (name := pronoun_name(t, given.value)):
            items.append((title, name))
            continue
        if verb in _NAMING and not (read is key and isinstance(given.value, Symbol) and not title):
            read, title = _function_of_columns, title or deparse(given.value)
        items.append((title, code := read(t, frame, given.value)))
        if title and verb in _NAMING:
            is_removed = code.text == "None"
            frame = static_types.FRAME if is_removed else frame.with_column(title, code.kind)
    titles = [title for title, _ in items]
    named = [title for title in titles if title]
    if titles[len(titles) - len(named) :] != named or len({*named, *signature.trailing}) < len(
        named
    ) + len(signature.trailing):
        items = [
            (None, helper("Named", string(title), code) if title else code) for title, code in items
        ]
    return items + options, frame


def _option(verb: str, signature: Signature, name: str) -> str | None:
    if name in _UNDOTTED.get(verb, ()):
        return name
    if name.startswith(".") and name[1:] in signature.trailing:
        return name[1:]
    if name.startswith(".") or (name and not signature.takes_names):
        raise Untranslatable(f"pyglmr's `{verb}` has no argument `{name}`", verb)
    return None


def plain(value: Node | None) -> Node | None:
    """`~ f(.)` is a function, in a list too, and `vars(a, b)` a selection."""
    if isinstance(value, Call) and value.name == "~" and len(value.operands) == 1:
        parameter = ".x" if mentions(value, ".x") else "."
        return Function((Argument(None, parameter),), value.operands[0])
    if isinstance(value, Call) and value.name == "vars":
        return constant(deparse(call("c", *value.operands)))
    if isinstance(value, Call) and value.name == "list":
        items = tuple(Argument(plain(one.value), one.name) for one in value.arguments)
        return replace(value, arguments=items)
    return value


def _after_across(frame: Kind, node: Call) -> Kind:
    """The frame once some columns were changed: what is known of the others still holds."""
    found, _ = arguments_of(node, ".cols", ".fns", ".names")
    if ".names" in found or is_call(found.get(".fns"), "list", "c"):
        return static_types.FRAME
    return _changed_columns(frame, found[".cols"])


def _changed_columns(frame: Kind, choice: Node) -> Kind:
    if choice in (Symbol("is.character"), call("where", Symbol("is.character"))):
        kept = {name for name, kind in frame.columns.items() if kind.mode in static_types.NUMERIC}
    else:
        chosen = select_columns(frame, choice)
        kept = frame.columns.keys() - chosen.columns.keys() if chosen.complete else set()
    columns = {
        name: kind if name in kept else static_types.VALUE for name, kind in frame.columns.items()
    }
    return replace(frame.with_some_rows(), mode=Mode.UNKNOWN, columns=columns)


def _across(t: Translator, verb: str, frame: Kind, node: Call) -> Code:
    found, _ = arguments_of(node, ".cols", ".fns", ".names")
    if verb not in words("mutate transmute summarise summarize") or ".fns" not in found:
        raise Untranslatable("pyglmr's `across` takes a function, in mutate or summarise", "across")
    functions = plain(found[".fns"]) or node
    if any(mentions(functions, name) for name in frame.columns.keys() - {"x", "."}):
        raise Untranslatable("a function in `across` that reads other columns", "across")
    passed: list[Passed] = [(None, selection(t, frame, found[".cols"])), (None, t.value(functions))]
    passed += [("names", t.value(found[".names"]))] if ".names" in found else []
    limits.require_supported("across", [mirrored()["across"].function], passed)
    return Code(call_text("r.across", passed))


@rule(EXPRESSIONS, "across")
def _misplaced_across(t: Translator, node: Call) -> Code:
    raise Untranslatable("pyglmr's `across` is a whole argument of mutate or summarise", "across")


@rule(EXPRESSIONS, *(f"{verb}_{scope}" for verb in _SCOPED for scope in ("all", "at", "if")))
def _scoped_verb(t: Translator, node: Call) -> Code:
    arguments = tuple(Argument(plain(one.value), one.name) for one in node.arguments)
    frames: list[Kind] = []

    def data(one: Matched) -> Code:
        frames.append((code := t.value(one.value)).kind)
        return code

    code = library_call(t, replace(node, arguments=arguments), {"data": data})
    is_simple = function_name(node) == "mutate_if" and len(node.operands) == 3
    if (
        is_simple
        and frames
        and frames[0].shape is Shape.FRAME
        and isinstance(node.operands[2], Symbol)
    ):
        return replace(code, kind=_changed_columns(frames[0], node.operands[1]))
    return replace(code, kind=static_types.FRAME)


@rule(EXPRESSIONS, "n", "row_number")
def _rows_in_group(t: Translator, node: Call) -> Code | None:
    if node.arguments or not any(scope.mask for scope in t.scope.chain()):
        return None
    count = helper("n", t.value(IN_VIEW), kind=static_types.COUNT)
    return count if function_name(node) == "n" else helper("seq_len", count)


@rule(EXPRESSIONS, "case_when")
def _case_when(t: Translator, node: Call) -> Code:
    function = library_function(t, "case_when", package_of(node.function))
    passed: list[Passed] = []
    for given in node.arguments:
        if given.name == ".default" and given.value:
            passed.append(("default", t.value(given.value)))
        elif (
            isinstance(given.value, Call)
            and given.value.name == "~"
            and len(given.value.operands) == 2
        ):
            test, value = t.test(given.value.operands[0]), t.operand(given.value.operands[1])
            passed.append((None, f"({test}, {value})"))
        elif given.value:
            raise Untranslatable("`case_when` takes `condition ~ value`", "case_when")
    return Code(call_text(function.text, passed))
