"""The rest of the tidyverse: functions of a frame that name its columns, and purrr's maps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code, Untranslatable, string
from pyglmr.migrate.library import Matched, mirrored, signature_of
from pyglmr.migrate.rules.calls import library_call
from pyglmr.migrate.rules.dplyr import CHAINED, Reader, key, plain, selection
from pyglmr.migrate.static_types import Kind, Shape
from pyglmr.migrate.translator import EXPRESSIONS, Translator, rule
from pyglmr.syntax import Argument, Call, Node
from pyglmr.syntax.queries import function_name, is_call, label, words


def _new_name(t: Translator, frame: Kind, node: Node) -> Code:
    """The name of a column to make, with or without quotes."""
    if (name := label(node)) is None:
        raise Untranslatable("the name of a new column must be written out")
    return Code(string(name))


def _value(t: Translator, frame: Kind, node: Node) -> Code:
    return t.value(plain(node) or node)


# How each reads those of its parameters that are about columns. None stands for R's `...`.
_READERS: dict[str, dict[str | None, Reader]] = {
    "pivot_longer": {"cols": selection},
    "pivot_wider": dict.fromkeys(("id_cols", "names_from", "values_from"), selection),
    "gather": {"key": _new_name, "value": _new_name, None: selection},
    "spread": {"key": selection, "value": selection},
    "unite": {"col": _new_name, None: selection},
    "separate": {"col": selection},
    "slice_min": {"order_by": key},
    "slice_max": {"order_by": key},
    "top_n": {"wt": key},
    "rename_with": {"fn": _value, "cols": selection},
    **{name: {"columns": _value} for name in ("select_if", "select_at")},
    **{
        name: {}
        for name in words(
            """slice_head slice_tail slice_sample sample_n sample_frac rownames_to_column left_join
            inner_join right_join full_join semi_join anti_join rename_all"""
        )
    },
}
_PICKING_ROWS = words(
    "slice_min slice_max top_n slice_head slice_tail slice_sample sample_n sample_frac "
    "semi_join anti_join"
)
_STEPS = words("head tail na.omit as_tibble glimpse kable")
CHAINED.update(_READERS)


def _remove_leading_dots(node: Call) -> Call:
    """The tidyverse starts the names of some parameters with a dot."""
    own = signature_of(mirrored()[function_name(node) or ""].function)
    names = {f".{name}": name for name in own.leading + own.trailing}
    arguments = (Argument(one.value, names.get(one.name or "", one.name)) for one in node.arguments)
    return replace(node, arguments=tuple(arguments))


@rule(EXPRESSIONS, *_READERS)
def _of_frame(t: Translator, node: Call) -> Code:
    name, node = function_name(node) or "", _remove_leading_dots(node)
    subject = signature_of(mirrored()[name].function).leading[0]
    first = node.arguments[0] if node.arguments else Argument(None)
    if not first.value or first.name not in (None, subject):
        raise Untranslatable(f"`{name}` is not given its frame first", name)
    data = t.value(source := t.rewritten(first.value))
    is_frame = data.kind.shape is Shape.FRAME
    frame = data.kind.with_some_rows() if is_frame else static_types.FRAME

    def reading(read: Reader) -> Callable[[Matched], Code]:
        return lambda one: read(t, frame, one.value)

    overrides = {parameter: reading(read) for parameter, read in _READERS[name].items()}
    code = library_call(t, node, {**overrides, subject: lambda _: data})
    kind = frame if name in _PICKING_ROWS else code.kind if "join" in name else static_types.FRAME
    return _write_as_pipe(replace(code, kind=kind), data, source)


def _write_as_pipe(code: Code, data: Code, source: Node) -> Code:
    """`f(data, x)` as `data.pipe(f, x)`, where `data` is itself a step."""
    function, _, rest = code.text.partition("(")
    if data.kind.shape is Shape.FRAME and rest.startswith(data.text) and is_call(source, *CHAINED):
        return replace(code, text=f"{data.atom}.pipe({function}{rest.removeprefix(data.text)}")
    return code


@rule(EXPRESSIONS, *_STEPS)
def _step(t: Translator, node: Call) -> Code | None:
    if not node.operands or node.arguments[0].name:
        return None
    source = t.rewritten(node.operands[0])
    if not is_call(source, *CHAINED):
        return None
    data = t.value(source)
    subject = signature_of(mirrored()[function_name(node) or ""].function).leading[0]
    return _write_as_pipe(library_call(t, node, {subject: lambda _: data}), data, source)


@rule(EXPRESSIONS, "map", "map_dbl", "map_chr", "map_lgl", "map_dfr", "map_df", "fct_reorder")
def _with_function(t: Translator, node: Call) -> Code:
    def function(one: Matched) -> Code:
        return _value(t, static_types.FRAME, one.value)

    is_map = function_name(node) != "fct_reorder"
    return library_call(t, _remove_leading_dots(node), {"f" if is_map else "fun": function})
