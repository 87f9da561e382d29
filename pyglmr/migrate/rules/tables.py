"""Tables for a document. kableExtra's styles, and the formats that they need, reduce to `kable`."""

from __future__ import annotations

from dataclasses import replace

from pyglmr.migrate.code import Code, Untranslatable, comment
from pyglmr.migrate.effects import Effect
from pyglmr.migrate.static_types import Shape
from pyglmr.migrate.translator import (
    EXPRESSIONS,
    REWRITES,
    STATEMENTS,
    Sink,
    Translator,
    ValueUse,
    rule,
)
from pyglmr.syntax import Argument, Call, Node, Symbol, constant
from pyglmr.syntax.queries import function_name, is_call, text_of, words

# They change how a table looks, and no word of it.
_STYLES = words(
    """kable_styling kable_classic kable_classic_2 kable_minimal kable_material kable_material_dark
    kable_paper row_spec column_spec scroll_box"""
)
# R's `kable` reads these for HTML or LaTeX only.
_OF_MARKUP = words(
    "booktabs longtable linesep escape table.attr position centering valign vline label"
)
_MARKUP = ("html", "latex")


@rule(REWRITES, "kable", "kbl")
def _without_markup_options(t: Translator, node: Call) -> Node | None:
    kept = tuple(one for one in node.arguments if one.name not in _OF_MARKUP)
    if is_call(node, "kbl"):
        return _in_markdown(Call(Symbol("kable"), kept, node.span))
    return replace(node, arguments=kept) if len(kept) < len(node.arguments) else None


def _in_markdown(node: Call) -> Call:
    """The call of `kable`, in its default format if it asked for HTML or LaTeX."""
    named = [place for place, one in enumerate(node.arguments) if one.name == "format"]
    unnamed = [place for place, one in enumerate(node.arguments) if not one.name]
    for place in named or unnamed[1:2]:
        if text_of(node.arguments[place].value) in _MARKUP:
            # The arguments that follow it by position must keep their places.
            is_needed = not named and len(unnamed) > 2
            stand_in = (Argument(constant("pipe")),) if is_needed else ()
            return replace(
                node, arguments=node.arguments[:place] + stand_in + node.arguments[place + 1 :]
            )
    return node


@rule(STATEMENTS, "kable")
def _shown_table(t: Translator, node: Call, sink: Sink) -> bool:
    """A table that is only shown can be Markdown, which a document renders in any format."""
    if sink is not ValueUse.SHOW or (plain := _in_markdown(node)) is node:
        return False
    t.emit(plain, sink)
    return True


@rule(EXPRESSIONS, *_STYLES)
def _unstyled(t: Translator, node: Call) -> Code:
    name = function_name(node) or ""
    if not node.operands or node.arguments[0].name not in (None, "kable_input"):
        raise Untranslatable(f"`{name}` is not given its table first", name)
    if any(Effect.ACTS in t.effects_of(one) for one in node.operands[1:]):
        raise Untranslatable(f"an argument of `{name}` does more than give a style", name)
    table = t.rewritten(node.operands[0])
    if isinstance(table, Call) and t.builtin(table) == "kable":
        table = _in_markdown(table)
    code = t.value(table)
    if t.bridging and code.kind.shape is Shape.GAP and isinstance(table, Call):
        raise Untranslatable(f"`{name}` styles a table that R makes")
    t.lines.append(comment(f"The style that `{name}` gave this table is left out."))
    return code
