"""The arguments of ggplot2 that plotnine takes in another form."""

from __future__ import annotations

from collections.abc import Callable

from pyglmr.core.catalogue import argument_name
from pyglmr.migrate.analysis import (
    argument,
    is_call,
    is_false,
    label,
    text_of,
    variables,
)
from pyglmr.migrate.code import (
    Passed,
    Untranslatable,
    comment,
    helper,
    string,
    strings,
)
from pyglmr.migrate.library import Matched
from pyglmr.migrate.plotnine_names import parameter_name
from pyglmr.migrate.rules.calls import function_value
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Call, Symbol, deparse, walk

ALIGNMENTS = {"hjust": ("left", "center", "right"), "vjust": ("bottom", "center", "top")}
_SUMMARIES = {
    "fun": "fun_y",
    "fun.y": "fun_y",
    "fun.min": "fun_ymin",
    "fun.max": "fun_ymax",
    "fun.data": "fun_data",
}
_FACES = {"plain": [], "bold": ["weight"], "italic": ["style"], "bold.italic": ["weight", "style"]}
_BREWER = {
    "qual": "Accent Dark2 Paired Pastel1 Pastel2 Set1 Set2 Set3",
    "div": "BrBG PiYG PRGn PuOr RdBu RdGy RdYlBu RdYlGn Spectral",
}
_USUAL_LINKS = {"binomial": "logit", "poisson": "log", "gaussian": "identity"}
_FORMATS = {"percent": "{x:.0%}", "comma": "{x:,.0f}", "dollar": "${x:,.0f}"}
Special = Callable[[Translator, str, Matched], list[Passed] | None]


def aligned(t: Translator, function: str, one: Matched) -> list[Passed]:
    """plotnine aligns text on a side or on its centre."""
    if function.startswith("position_"):
        return [(one.parameter, t.value(one.value))]
    if (number := t.value(one.value).number) is None:
        raise Untranslatable(f"plotnine takes only a plain number for `{one.parameter}`")
    side = ALIGNMENTS[one.parameter or ""][(number > 0.25) + (number >= 0.75)]
    return [(parameter_name(one.parameter or ""), string(side))]


def _face(t: Translator, function: str, one: Matched) -> list[Passed]:
    if (face := text_of(one.value)) not in _FACES:
        raise Untranslatable(f"plotnine has no font face `{deparse(one.value)}`")
    prefix = "" if function == "element_text" else "font"
    return [(prefix + key, string("bold" if key == "weight" else "italic")) for key in _FACES[face]]


def _facets(t: Translator, function: str, one: Matched) -> list[Passed]:
    """Facets are named by their columns: plotnine would evaluate anything else."""
    sides = (
        one.value.operands if isinstance(one.value, Call) and one.value.name == "~" else [one.value]
    )
    parts = [part for side in sides for part in walk(side)]
    if not all(
        is_call(part, "+", "vars")
        or (label(part) or "?").replace(".", "_").isidentifier()
        or part == Symbol("+")
        for part in parts
    ):
        raise Untranslatable("plotnine's facets take only the names of columns", function)
    groups = [
        [text] if (text := text_of(side)) else [name for name in variables(side) if name != "."]
        for side in sides
    ]
    if function == "facet_wrap":
        return [(None, strings(name for group in groups for name in group))]
    keys = ("rows", "cols")[-len(groups) :] if is_call(one.value, "~") else (one.parameter,)
    return [(key, strings(group)) for key, group in zip(keys, groups, strict=True) if group]


def _method(t: Translator, function: str, one: Matched) -> list[Passed]:
    method = label(one.value)
    if method not in ("lm", "glm", "loess", "auto"):
        raise Untranslatable(f"plotnine has no smoother `{deparse(one.value)}`", method or "")
    return [("method", string(method))]


def _smoother_family(t: Translator, function: str, one: Matched) -> list[Passed]:
    family = (
        argument(one.value, "family")
        if isinstance(one.value, Call) and len(one.value.arguments) == 1
        else None
    )
    name, links = label(family), []
    if isinstance(family, Call):
        name, links = family.name, list(map(label, family.operands))
    if name in ("quasibinomial", "quasipoisson"):
        t.lines.append(
            comment(f"The curve is that of {name}, and its band assumes no overdispersion.")
        )
        name = name.removeprefix("quasi")
    if name not in _USUAL_LINKS or links not in ([], [_USUAL_LINKS[name]]):
        raise Untranslatable("plotnine's smoother takes only a family with its usual link")
    return [("method_args", f'{{"family": {string(name)}}}')]


def _smoother_formula(t: Translator, function: str, one: Matched) -> list[Passed]:
    if deparse(one.value).strip('"').replace(" ", "") != "y~x":
        raise Untranslatable("plotnine would evaluate the smoother's formula as Python")
    return []


def _function(t: Translator, function: str, one: Matched) -> list[Passed]:
    """What `stat_function` draws, or what `stat_summary` makes of each group."""
    name = "fun" if function == "stat_function" else _SUMMARIES[one.parameter or ""]
    if name != "fun_data":
        return [(name, function_value(t, one.value))]
    if label(one.value) not in ("mean_se", "mean_cl_normal", "mean_sdl", "median_hilow"):
        raise Untranslatable(f"plotnine has no summary `{deparse(one.value)}`", function)
    return [(name, string(label(one.value) or ""))]


def _function_arguments(t: Translator, function: str, one: Matched) -> list[Passed]:
    given = one.value.arguments if isinstance(one.value, Call) and one.value.name == "list" else ()
    if not given or not all(item.name and item.value for item in given):
        raise Untranslatable("`args` must be a list of named values, written out", function)
    pairs = (
        f"{string(argument_name(item.name or ''))}: {t.value(item.value)}"
        for item in given
        if item.value
    )
    return [("args", f"{{{', '.join(pairs)}}}")]


def _labeller(t: Translator, function: str, one: Matched) -> list[Passed]:
    if (name := label(one.value)) not in ("label_both", "label_value"):
        raise Untranslatable(f"plotnine has no labeller `{deparse(one.value)}`", function)
    return [("labeller", string(name))]


def _space(t: Translator, function: str, one: Matched) -> list[Passed] | None:
    """ggplot2's gradients have only one colour space."""
    return [] if function.startswith("scale_") else None


def _labels(t: Translator, function: str, one: Matched) -> list[Passed] | None:
    head = (
        one.value.function
        if isinstance(one.value, Call)
        and all(given.name in ("accuracy", "big.mark") for given in one.value.arguments)
        and one.value.name != "::"
        else one.value
    )
    name = deparse(head).removeprefix("scales::").removeprefix("label_").removesuffix("_format")
    if name not in _FORMATS or t.kind_of(name):
        return None
    return [("labels", f"lambda breaks: [f{string(_FORMATS[name])} for x in breaks]")]


def _palette(t: Translator, function: str, one: Matched) -> list[Passed]:
    kind = next(
        (kind for kind, names in _BREWER.items() if text_of(one.value) in names.split()), "seq"
    )
    return [("type", string(kind)), ("palette", t.value(one.value))]


def _colour(t: Translator, function: str, one: Matched) -> list[Passed] | None:
    """The plot translates the colours of its layers; those of a theme or a scale are read first."""
    if not function.startswith(("element_", "scale_")):
        return _no_guide(t, function, one)
    return [(parameter_name(one.parameter or ""), helper("col2hex", t.value(one.value)))]


def _no_guide(t: Translator, function: str, one: Matched) -> list[Passed] | None:
    hidden = (function == "guides" or one.parameter == "guide") and (
        is_false(one.value) or text_of(one.value) == "none"
    )
    return (
        [(parameter_name(one.parameter or ""), "None" if one.parameter == "guide" else "False")]
        if hidden
        else None
    )


def _pair(t: Translator, function: str, one: Matched) -> list[Passed] | None:
    """plotnine wants two numbers as a tuple."""
    if (
        isinstance(one.value, Call)
        and one.value.name == "c"
        and function[-8:] != "discrete"
        and len(one.value.operands) == 2
    ):
        items = [
            "None" if (code := t.value(item)).text == "r.NA" else code.text
            for item in one.value.operands
        ]
        return [
            (
                None if one.parameter == "lower" else parameter_name(one.parameter or ""),
                f"({', '.join(items)})",
            )
        ]
    return None


SPECIAL: dict[str, Special] = {
    **dict.fromkeys(ALIGNMENTS, aligned),
    **dict.fromkeys(("face", "fontface"), _face),
    **dict.fromkeys(("facets", "rows", "cols"), _facets),
    **dict.fromkeys(("guide", "size", "shape", "linetype", "alpha"), _no_guide),
    **dict.fromkeys(("fill", "colour", "color", "col", "low", "mid", "high"), _colour),
    **dict.fromkeys(
        (
            "limits",
            "xlim",
            "ylim",
            "expand",
            "lower",
            "legend.position",
            "legend.justification",
            "range",
        ),
        _pair,
    ),
    **dict.fromkeys(_SUMMARIES, _function),
    "args": _function_arguments,
    "labeller": _labeller,
    "space": _space,
    "method": _method,
    "method.args": _smoother_family,
    "formula": _smoother_formula,
    "labels": _labels,
    "palette": _palette,
}
