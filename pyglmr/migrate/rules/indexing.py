"""`[`, `[[`, `$` and `@`, and their setters."""

from __future__ import annotations

from dataclasses import replace

from pyglmr.migrate import kinds
from pyglmr.migrate.analysis import is_call, label, text_of, unwrapped
from pyglmr.migrate.code import Code, Passed, Untranslatable, call_text, helper, string, strings
from pyglmr.migrate.kinds import Kind, Mode, Shape
from pyglmr.migrate.rules.assignments import column_name
from pyglmr.migrate.rules.values import attribute, column, literal_list, machine_constant
from pyglmr.migrate.translator import EXPRESSIONS, REWRITES, Translator, rule
from pyglmr.syntax import Argument, Call, Constant, Node, Symbol, call

_OPTIONS = ("drop", "exact", "value")
# By the place of the one subscript given, among how many: to keep, and to leave out.
_SHORT_FORMS = {
    (0, 1): ("at", "drop"),
    (0, 2): ("rows", "drop_rows"),
    (1, 2): ("columns", "drop_columns"),
}


@rule(EXPRESSIONS, "$", "@")
def _field(t: Translator, node: Call) -> Code:
    if len(node.operands) != 2 or (name := label(node.operands[1])) is None:
        raise Untranslatable(f"`{node.name}` needs a name on its right")
    return machine_constant(node) or field(t.value(node.operands[0]), name)


@rule(EXPRESSIONS, "is.null")
def _is_absent(t: Translator, node: Call) -> Code | None:
    """A column that is not there is NULL in R, and an error in pandas."""
    asked = node.operands[0] if len(node.operands) == 1 else None
    if not isinstance(asked, Call) or not (name := column_name(asked)):
        return None
    held = helper(
        "field" if asked.name == "$" else "item", t.value(asked.operands[0]), string(name)
    )
    return helper("is_null", held, kind=kinds.FLAG)


def field(subject: Code, name: str, exact: bool = False) -> Code:
    kind = subject.kind
    if kind.shape is Shape.FRAME and not kind.may_lack(name):
        return column(subject, name)
    if code := attribute(subject, name, exact):
        return code
    return helper("item" if exact else "field", subject, string(name), kind=kinds.ANY)


def _subscript(t: Translator, node: Node | None) -> Code:
    return Code("...") if node is None else literal_list(t, node) or t.value(node)


def _parts(t: Translator, node: Call) -> tuple[Code, list[Node | None], list[Passed]]:
    """What is indexed, the subscripts, and the arguments that are not subscripts."""
    if not node.arguments or (subject := node.arguments[0].value) is None:
        raise Untranslatable(f"`{node.name}` has nothing to index")
    subscripts = [given.value for given in node.arguments[1:] if given.name not in _OPTIONS]
    code = t.value(subject)
    options = [
        (one.name, t.value(one.value))
        for one in node.arguments
        if one.name in _OPTIONS[:2] and one.value
    ]
    return code, subscripts, list(options)


@rule(EXPRESSIONS, "[[")
def _item(t: Translator, node: Call) -> Code:
    subject, subscripts, options = _parts(t, node)
    if name := column_name(node):
        return field(subject, name, exact=True)
    passed = [(None, subject), *((None, _subscript(t, one)) for one in subscripts), *options]
    is_plain = subject.kind.shape in kinds.ATOMIC and subject.kind.mode in kinds.NUMERIC
    return Code(
        call_text("r.item", passed),
        Kind(Shape.SCALAR, subject.kind.mode) if is_plain else kinds.ANY,
    )


def _negated(node: Node) -> Node | None:
    node = unwrapped(node)
    return (
        node.operands[0]
        if isinstance(node, Call) and node.name == "-" and len(node.arguments) == 1
        else None
    )


def _names(node: Node | None) -> list[str]:
    """The strings of `c("a", "b")`, if it holds nothing else."""
    found = list(map(text_of, node.operands)) if isinstance(node, Call) and node.name == "c" else []
    return [name for name in found if name is not None] if all(found) else []


@rule(EXPRESSIONS, "[")
def _subset(t: Translator, node: Call) -> Code:
    subject, subscripts, options = _parts(t, node)
    kind = _subset_kind(subject.kind, subscripts, bool(options))
    given = [(place, one) for place, one in enumerate(subscripts) if one is not None]
    if len(given) != 1 or (given[0][0], len(subscripts)) not in _SHORT_FORMS:
        passed = [(None, subject), *((None, _subscript(t, one)) for one in subscripts), *options]
        return Code(call_text("r.at", passed), kind)
    place, subscript = given[0]
    names = _names(subscript) if place == len(subscripts) - 1 else []
    if subject.kind.shape is Shape.FRAME and len(set(names)) == len(names) > 1 and not options:
        return Code(f"{subject.atom}[{strings(names)}]", kind)
    left_out = _negated(subscript)
    function = _SHORT_FORMS[place, len(subscripts)][left_out is not None]
    passed = [(None, subject), (None, _subscript(t, left_out or subscript)), *options]
    return Code(call_text(f"r.{function}", passed), kind)


def _is_one_place(node: Node | None) -> bool:
    value = node.value if isinstance(node, Constant) else None
    return isinstance(value, str) or (isinstance(value, float) and value >= 1)


@rule(REWRITES, "[")
def _extent(t: Translator, node: Call) -> Node | None:
    """`dim(d)[1]` is `nrow(d)`."""
    match node.operands:
        case [Call(Symbol("dim"), (Argument(subject),)), Constant(text="1" | "2" as axis)] if (
            subject and len(node.arguments) == 2
        ):
            return (
                call("nrow" if axis == "1" else "ncol", subject)
                if not (t.kind_of("nrow") or t.kind_of("ncol"))
                else None
            )
    return None


def _subset_kind(kind: Kind, subscripts: list[Node | None], has_options: bool) -> Kind:
    if (
        kind.shape is Shape.TABLE
        and len(subscripts) == 2
        and all(map(_is_one_place, subscripts))
        and not has_options
    ):
        return kinds.COUNT
    if kind.shape in kinds.ATOMIC:
        return Kind(Shape.VECTOR, Mode.DOUBLE if kind.mode is Mode.WHOLE else kind.mode)
    if kind.shape is not Shape.FRAME:
        return kind if kind.shape in (Shape.LIST, Shape.GAP) else kinds.VALUE
    columns = subscripts[-1] if subscripts else None
    if columns is None:
        return (
            kind.with_other_rows() if len(kind.columns) != 1 or not kind.complete else kinds.VALUE
        )
    if len(names := _names(columns)) > 1:
        picked = {name: kind.with_other_rows().column(name) for name in names}
        return Kind(Shape.FRAME, columns=picked, complete=True)
    is_list = isinstance(columns, Call) and columns.name == "c" and len(columns.operands) > 1
    several = is_list or is_call(columns, ":") or _negated(columns)
    return kind.with_other_columns() if len(subscripts) == 1 or several else kinds.VALUE


@rule(EXPRESSIONS, "[<-", "[[<-", "$<-")
def _setter(t: Translator, node: Call) -> Code:
    *place, given = node.arguments or (Argument(None),)
    if given.value is None or len(place) < 2:
        raise Untranslatable(f"`{node.name}` is given no value")
    target = Call(node.function, tuple(place))
    subject, subscripts, options = _parts(t, target)
    name = column_name(target)
    if node.name == "$<-":
        value = t.value(given.value)
        return helper(
            "set_field",
            subject,
            string(name or ""),
            value,
            kind=_changed(subject.kind, name, value),
        )
    passed: list[Passed] = [(None, subject), *((None, _subscript(t, one)) for one in subscripts)]
    is_items = node.name == "[<-"
    value = (is_items and literal_list(t, given.value)) or t.value(given.value)
    text = call_text(
        "r.set_at" if is_items else "r.set_item", [*passed, *options, ("value", value)]
    )
    return Code(text, _changed(subject.kind, name, value))


def _changed(kind: Kind, name: str | None, value: Code) -> Kind:
    """The kind of a value once a part of it is replaced."""
    if kind.shape is Shape.FRAME and name and value.text == "None":
        columns = {other: held for other, held in kind.columns.items() if other != name}
        return replace(kind, columns=columns)
    if kind.shape is Shape.FRAME and name:
        return kind.with_column(name, kinds.as_column(value.kind))
    if kind.shape in (Shape.FRAME, Shape.LIST):
        is_kept = kind.shape is Shape.FRAME and value.text != "None"
        return kind.with_other_values() if is_kept else Kind(kind.shape)
    if kind.shape in kinds.ATOMIC and value.kind.shape in kinds.ATOMIC:
        mode = (
            kind.mode if kind.mode in (Mode.OTHER, Mode.TEXT) else kinds.join(kind, value.kind).mode
        )
        mode = (
            Mode.DOUBLE
            if mode is Mode.WHOLE or (mode is Mode.NUMBER and kind.mode is Mode.DOUBLE)
            else mode
        )
        return Kind(Shape.COLUMN if kind.frame else Shape.VECTOR, mode, frame=kind.frame)
    if kind.frame and value.kind is kinds.NULL:
        return replace(kind, clean=False)
    return kinds.VALUE
