"""dplyr's verbs. What refers to columns becomes a function of the frame, or a selection."""

from __future__ import annotations

from collections.abc import Callable

from pyglmr.core.catalogue import argument_name
from pyglmr.migrate import kinds
from pyglmr.migrate.analysis import function_name, is_call, label, package_of
from pyglmr.migrate.code import Code, Passed, Untranslatable, call_text, helper, string
from pyglmr.migrate.kinds import Kind, Shape
from pyglmr.migrate.library import entries, signature_of
from pyglmr.migrate.rules.masks import function_of
from pyglmr.migrate.rules.values import IN_VIEW, library_function, literal_list
from pyglmr.migrate.translator import EXPRESSIONS, Translator, rule
from pyglmr.syntax import Call, Constant, Node, Symbol, deparse, walk

_SELECTORS = frozenset(
    "c - ! : ( & | starts_with ends_with contains matches everything last_col all_of any_of one_of".split()
)
# How a verb reads one argument of its `...`, given the kind of the frame at that point.
Reader = Callable[[Translator, Kind, Node], Code]


def _computed(t: Translator, frame: Kind, node: Node) -> Code:
    if isinstance(node, Constant):
        return t.value(node)
    return function_of(t, frame, lambda _: t.operand(node), node)


def _key(t: Translator, frame: Kind, node: Node) -> Code:
    """A column's name, or else a function that computes one."""
    return (
        Code(string(node.name), frame.column(node.name))
        if isinstance(node, Symbol)
        else _computed(t, frame, node)
    )


def _selected(t: Translator, frame: Kind, node: Node) -> Code:
    if is_call(node, "all_of", "one_of") and isinstance(node, Call) and len(node.operands) == 1:
        return literal_list(t, node.operands[0]) or t.value(node.operands[0])
    if (
        isinstance(node, Symbol)
        and frame.complete
        and node.name not in frame.columns
        and t.kind_of(node.name)
    ):
        return t.value(node)
    if name := label(node):
        return Code(string(name))
    for part in walk(node):
        if isinstance(part, Call) and (name := function_name(part)) not in _SELECTORS | {"where"}:
            raise Untranslatable(f"pyglmr's selections have no `{name}`", name or "")
    return t.value(node) if isinstance(node, Constant) else Code(string(deparse(node)))


_VERBS: dict[str, Reader] = {
    **dict.fromkeys(
        ("filter", "mutate", "transmute", "summarise", "summarize", "slice"), _computed
    ),
    **dict.fromkeys(("arrange", "group_by", "count", "distinct", "ungroup", "tally"), _key),
    **dict.fromkeys(("select", "rename", "pull", "drop_na", "relocate"), _selected),
}
_KEEPING_COLUMNS = frozenset(
    {"filter", "arrange", "group_by", "ungroup", "slice", "drop_na", "mutate"}
)
_NAMING = frozenset(
    {"mutate", "transmute", "summarise", "summarize", "group_by", "count", "distinct"}
)


@rule(EXPRESSIONS, *_VERBS)
def _verb(t: Translator, node: Call) -> Code:
    name = function_name(node) or ""
    function = library_function(t, name, package_of(node.function))
    _check_masking(t, name, package_of(node.function))
    if (
        not node.arguments
        or not (first := node.arguments[0].value)
        or node.arguments[0].name not in (None, ".data", "x")
    ):
        raise Untranslatable(f"`{name}` is not given its frame first", name)
    source = t.rewritten(first)
    data = t.value(source)
    kind = data.kind.with_other_rows() if data.kind.shape is Shape.FRAME else kinds.FRAME
    signature = signature_of(entries()[name].function)
    passed: list[Passed] = []
    for given in node.arguments[1:]:
        if given.value is None:
            continue
        option = argument_name(given.name or "")
        option = (
            option
            if option in signature.trailing
            else option.removeprefix("_")
            if (given.name or "").startswith(".")
            else option
        )
        if option in signature.leading[1:] + signature.trailing:
            passed.append((option, _option(t, kind, option, given.value)))
        elif given.name and (given.name.startswith(".") or not signature.takes_names):
            raise Untranslatable(f"pyglmr's `{name}` has no argument `{given.name}`", name)
        else:
            code = _VERBS[name](t, kind, given.value)
            title = given.name or (
                deparse(given.value)
                if name in _NAMING and not isinstance(given.value, Symbol)
                else None
            )
            title = title or (
                label(given.value) if _VERBS[name] is _computed and name in _NAMING else None
            )
            passed.append((title, code))
            if title and name in _NAMING:
                kind = (
                    kind.with_column(title, kinds.as_column(code.kind))
                    if code.text != "None"
                    else kinds.FRAME
                )
    if any(
        title
        for title, _ in passed[
            : max((n for n, (title, _) in enumerate(passed) if not title), default=0)
        ]
    ):
        passed = [
            (None, helper("Named", string(title), code))
            if title and title not in signature.trailing
            else (title, code)
            for title, code in passed
        ]
    kind = (
        kind
        if name in _KEEPING_COLUMNS
        else kinds.VALUE
        if name == "pull"
        else kind.with_other_columns()
        if name in ("select", "rename")
        else kinds.FRAME
    )
    if is_call(source, *_VERBS) and data.kind.shape is Shape.FRAME:
        return Code(call_text(f"{_chained(data)}.pipe", [(None, function), *passed]), kind)
    return Code(call_text(function.text, [(None, data), *passed]), kind)


def _chained(data: Code) -> str:
    return data.atom


def _option(t: Translator, frame: Kind, option: str, node: Node) -> Code:
    if option.lstrip("_") in ("by", "before", "after", "var"):
        return _selected(t, frame, node)
    return _key(t, frame, node) if option == "wt" else t.value(node)


def _check_masking(t: Translator, name: str, package: str | None) -> None:
    """plyr's verbs ignore dplyr's groups, and the package loaded last wins."""
    rivals = [one for one in t.surroundings.packages if one in ("plyr", "dplyr")]
    if (
        not package
        and rivals[:1] == ["plyr"]
        and name in ("summarise", "summarize", "mutate", "count", "rename", "arrange")
    ):
        raise Untranslatable(f"`{name}` is plyr's here, since plyr is loaded after dplyr", name)


@rule(EXPRESSIONS, "n", "row_number")
def _rows_in_group(t: Translator, node: Call) -> Code | None:
    if node.arguments or not any(scope.mask for scope in t.scope.chain()):
        return None
    count = helper("nrow", t.value(Symbol(IN_VIEW)), kind=kinds.COUNT)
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
            test, value = map(t.value, given.value.operands)
            passed.append((None, f"({test}, {value})"))
        elif given.value:
            raise Untranslatable("`case_when` takes `condition ~ value`", "case_when")
    return Code(call_text(function.text, passed))
