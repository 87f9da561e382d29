"""Code and names that the tidyverse takes from variables: `{{ }}`, `!!`, `:=` and glue."""

from __future__ import annotations

import re
from dataclasses import replace

from pyglmr.migrate.code import Code, Untranslatable, helper, string
from pyglmr.migrate.effects import Effect
from pyglmr.migrate.rules.values import IN_VIEW, library_function, variable
from pyglmr.migrate.translator import EXPRESSIONS, REWRITES, Translator, rule
from pyglmr.syntax import (
    Call,
    Constant,
    Function,
    Node,
    Symbol,
    call,
    constant,
    walk,
)
from pyglmr.syntax.queries import function_name, is_call, label, mentions, package_of, text_of
from pyglmr.syntax.templates import TEMPLATE_TOKEN

# No R code can call these: they stand for `{{ x }}` and `!!x` once a rule has recognised them.
_EMBRACE, _OUTSIDE = "{{ }}", "!! "
_EMBRACED_IN_TEXT = re.compile(r"\{\{\s*([\w.]+)\s*\}\}")


def _inside(node: Node, operator: str) -> Node | None:
    """What stands in two `operator`s, such as `{{ x }}` or `!!x`."""
    for _ in range(2):
        if not isinstance(node, Call) or node.name != operator or len(node.operands) != 1:
            return None
        node = node.operands[0]
    return node


def embraced(node: Node) -> Symbol | None:
    """The `x` of `{{ x }}`."""
    inner = _inside(node, "{")
    return inner if isinstance(inner, Symbol) else None


def injected(node: Node) -> Node | None:
    """The `x` of `!!x`."""
    return _inside(node, "!")


def embraced_names(function: Function) -> list[str]:
    """A name for each time that the body embraces it, in code or in the name of a new column."""
    names = [inner.name for part in walk(function.body) if (inner := embraced(part))]
    for part in walk(function.body):
        if isinstance(part, Call) and part.name == ":=":
            names += _EMBRACED_IN_TEXT.findall(text_of(part.operands[0]) or "")
    return [] if embraced(function.body) else names


def outside_masks(t: Translator, node: Node) -> Code:
    """The value of code that sees the script's variables, and no frame's columns."""
    mask = next((scope for scope in reversed(list(t.scope.chain())) if scope.mask), None)
    if mask is None or mask.parent is None:
        return t.value(node)
    if isinstance(node, Symbol) and (code := variable(t, node.name, beyond=mask)):
        return code
    with t.inside(mask.parent) as lines:
        code = t.value(node)
    t.lines += lines
    return code


def _in_mask(t: Translator) -> bool:
    return any(scope.mask for scope in t.scope.chain())


@rule(REWRITES, "{")
def _embrace(t: Translator, node: Call) -> Node | None:
    inner = embraced(node)
    return call(_EMBRACE, inner) if inner and _in_mask(t) else None


@rule(EXPRESSIONS, _EMBRACE)
def _unquote(t: Translator, node: Call) -> Code:
    return helper("unquote", outside_masks(t, node.operands[0]), t.value(IN_VIEW))


def without_injections(node: Node) -> Node:
    """A verb's argument, in which `!!sym(v)` is a column and `!!v` or `.env$v` a variable."""
    if not isinstance(node, Call):
        return node
    if node.name == "$" and node.operands[0] == Symbol(".env"):
        return call(_OUTSIDE, Symbol(label(node.operands[1]) or ""))
    if (inner := injected(node)) is None:
        arguments = (
            replace(one, value=one.value and without_injections(one.value))
            for one in node.arguments
        )
        return replace(node, arguments=tuple(arguments))
    if isinstance(inner, Call) and is_call(inner, "sym", "as.name", "as.symbol"):
        return call("[[", Symbol(".data"), call(_OUTSIDE, *inner.operands))
    if isinstance(inner, Symbol):
        return call(_OUTSIDE, inner)
    if isinstance(inner, Call) and inner.name in ("==", "!=", "<", "<=", ">", ">=", "%in%"):
        # R reads `!!a > b` as `!!(a > b)`, and the tidyverse as `(!!a) > b`.
        first, second = inner.operands
        return without_injections(call(inner.name, call("!", call("!", first)), second))
    raise Untranslatable("`!!` is migrated before a variable, or before `sym(name)`", "!!")


@rule(EXPRESSIONS, _OUTSIDE)
def _outside(t: Translator, node: Call) -> Code:
    return outside_masks(t, node.operands[0])


def computed_name(t: Translator, node: Node) -> Code:
    """The name of a new column, from the left side of `:=`."""
    if inner := embraced(node):
        node = constant(f"{{{inner.name}}}")
    if (template := text_of(node)) is not None:
        template = _EMBRACED_IN_TEXT.sub(r"{\1}", template)
        names = re.findall(r"\{([A-Za-z.][\w.]*)\}", template)
        return _fill("r.glue", template, [t.value(Symbol(name)) for name in names])
    if (value := injected(node)) is None:
        return Code(string(label(node) or ""))
    if isinstance(value, Call) and is_call(value, "sym", "as.name", "as.symbol"):
        value = value.operands[0]
    return t.value(value)


@rule(EXPRESSIONS, "glue", "str_glue")
def _glue(t: Translator, node: Call) -> Code:
    """The code between braces is translated, and becomes the arguments."""
    name = function_name(node) or ""
    function = library_function(t, name, package_of(node.function))
    named = {one.name: one.value for one in node.arguments if one.name and one.value}
    pieces = [one.value for one in node.arguments if not one.name]
    separator = text_of(named.pop(".sep", constant("")))
    texts = [text_of(one) for one in pieces]
    if None in texts or separator is None:
        raise Untranslatable(f"`{name}` is migrated where its template is written out", name)
    if option := next((one for one in named if one.startswith(".")), None):
        raise Untranslatable(f"pyglmr's `{name}` has no argument `{option}`", name)
    if any(Effect.ACTS in t.effects_of(one) for one in named.values()):
        raise Untranslatable(f"a value of `{name}` does more than compute: assign it first", name)
    fields = [field for one in pieces if isinstance(one, Constant) for field in one.fields]
    values = [t.value(_with_values(field, named)) for field in fields]
    return _fill(function.text, separator.join(map(str, texts)), values)


def _fill(function: str, template: str, values: list[Code]) -> Code:
    tokens = list(TEMPLATE_TOKEN.finditer(template))
    has_open_brace = any(token[2] == "{" for token in tokens)
    if has_open_brace or sum(token[1] is not None for token in tokens) != len(values):
        raise Untranslatable("a field of the template is not one plain expression", "glue")
    text = TEMPLATE_TOKEN.sub(lambda one: one[0][0] * 2 if one[1] is None else "{}", template)
    return Code(f"{function}({', '.join([string(text), *map(str, values)])})")


def _with_values(node: Node, named: dict[str, Node]) -> Node:
    """A field's code, with the values that glue was given by name."""
    if not any(mentions(node, name) for name in named):
        return node
    if isinstance(node, Symbol):
        return named[node.name]
    if not isinstance(node, Call):
        raise Untranslatable("a function in the template reads a value given by name", "glue")
    arguments = [
        replace(one, value=one.value and _with_values(one.value, named)) for one in node.arguments
    ]
    if node.name in ("$", "@"):
        arguments[1] = node.arguments[1]
    return replace(node, arguments=tuple(arguments))
