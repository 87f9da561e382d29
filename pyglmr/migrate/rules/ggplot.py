"""ggplot2, on plotnine. Only what plotnine is known to take is written."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from pyglmr.core.catalogue import argument_name
from pyglmr.migrate import kinds
from pyglmr.migrate.analysis import (
    argument,
    function_name,
    is_call,
    is_false,
    label,
    text_of,
    variables,
    words,
)
from pyglmr.migrate.code import (
    Code,
    Passed,
    Untranslatable,
    call_text,
    comment,
    helper,
    string,
    strings,
)
from pyglmr.migrate.library import Matched, Signature, match
from pyglmr.migrate.plotnine_names import AESTHETICS, SIGNATURES, SYNONYMS, parameter_name
from pyglmr.migrate.rules.calls import function_value
from pyglmr.migrate.rules.dplyr import pronoun_name
from pyglmr.migrate.rules.formulas import r_text
from pyglmr.migrate.rules.values import library_function, literal_list
from pyglmr.migrate.translator import EXPRESSIONS, REWRITES, STATEMENTS, Sink, Translator, Use, rule
from pyglmr.syntax import Argument, Call, Constant, Node, Symbol, call, constant, deparse, walk

_MAPPING = Signature(("x", "y"), tuple(AESTHETICS.split()[2:]))
# plotnine evaluates what `after_stat` is given, so only these words may reach it.
_COMPUTED = words("count density prop ncount ndensity scaled x y n sum max round + - * / (")
_MEASURES = ("unit", "margin", "rel")
_STAGES = ("after_stat", "stat")
_ALIGNMENTS = {"hjust": ("left", "center", "right"), "vjust": ("bottom", "center", "top")}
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


@rule(EXPRESSIONS, "aes")
def _aes(t: Translator, node: Call) -> Code:
    passed: list[Passed] = []
    for one in match("aes", _MAPPING, node.arguments, str):
        if one.parameter in _ALIGNMENTS:
            passed += [(key, string(str(side))) for key, side in _aligned(t, "aes", one)]
        else:
            passed.append((parameter_name(one.parameter or ""), _aesthetic(t, one.value)))
    return Code(call_text(library_function(t, "aes").text, passed), kinds.PLOT)


@rule(EXPRESSIONS, "aes_string")
def _aes_of_strings(t: Translator, node: Call) -> Code:
    matched = match("aes_string", _MAPPING, node.arguments, str)
    passed = [(parameter_name(one.parameter or ""), t.value(one.value)) for one in matched]
    return Code(call_text(library_function(t, "aes").text, passed), kinds.PLOT)


def _aesthetic(t: Translator, node: Node) -> Code:
    if isinstance(node, Constant) and not isinstance(node.value, str):
        return t.value(node)
    if name := pronoun_name(t, node):
        return helper("paste0", '"`"', name, '"`"')
    dotted = any(name.startswith("..") and name.endswith("..") for name in variables(node))
    if not dotted and not any(is_call(part, *_STAGES) for part in walk(node)):
        return r_text(t, node)
    for part in walk(node):
        word = part.name.strip(".") if isinstance(part, Symbol) else "x"
        if (
            word not in _COMPUTED | set(_STAGES)
            or text_of(part) is not None
            or (isinstance(part, Constant) and not part.text[-1].isdigit())
        ):
            raise Untranslatable(f"plotnine cannot compute `{deparse(node)}` after the statistic")
    text = deparse(
        node.operands[0]
        if isinstance(node, Call) and node.name in _STAGES and node.operands
        else node
    )
    for mark in ("..", *_STAGES):
        text = text.replace(mark, "")
    return Code(f"p9.after_stat({string(text)})")


@rule(EXPRESSIONS, "ggplot")
def _ggplot(t: Translator, node: Call) -> Code:
    signature = Signature(("data", "mapping"))
    given = {
        one.parameter: t.value(one.value) for one in match("ggplot", signature, node.arguments)
    }
    passed: list[Passed] = [(None, given.pop("data"))] if "data" in given else []
    passed += [(None if passed else name, code) for name, code in given.items()]
    return Code(call_text(library_function(t, "ggplot").text, passed), kinds.PLOT)


@rule(REWRITES, "qplot")
def _quick_plot(t: Translator, node: Call) -> Node:
    """`qplot` is a plot, one layer for each geom, and labels."""
    titles = {"main": "title", "xlab": "x", "ylab": "y"}
    mapping, settings, labels = [], [], []
    for given in node.arguments:
        if given.name in titles:
            labels.append(Argument(given.value, titles[given.name]))
        elif given.name in ("bins", "binwidth"):
            settings.append(given)
        elif isinstance(given.value, Call) and given.value.name == "I":
            settings.append(Argument(given.value.operands[0], given.name))
        elif given.name not in ("data", "geom", "xlim", "ylim", "facets"):
            mapping.append(given)
    has_y = "y" in (one.parameter for one in match("qplot", _MAPPING, mapping, str))
    geom = argument(node, "geom") or constant("point" if has_y else "histogram")
    geoms = geom.operands if isinstance(geom, Call) else [geom]
    parts: list[Node] = [Call(Symbol(f"geom_{text_of(one)}"), tuple(settings)) for one in geoms]
    parts += [Call(Symbol("labs"), tuple(labels))] * bool(labels)
    for name, function in (("xlim", "xlim"), ("ylim", "ylim"), ("facets", "facet_grid")):
        parts += [call(function, value)] if (value := argument(node, name)) else []
    plot: Node = call(
        "ggplot", argument(node, "data") or constant(None), Call(Symbol("aes"), tuple(mapping))
    )
    for part in parts:
        plot = call("+", plot, part)
    return plot


@rule(REWRITES, "%+replace%")
def _replaced_theme(t: Translator, node: Call) -> Node:
    return call("+", *node.operands)


def _drawable(t: Translator, name: str, node: Call) -> list[Argument]:
    """The arguments, less the spacings and sizes that plotnine has not, of which the twin tells."""
    known = SIGNATURES[name].leading + SIGNATURES[name].trailing
    is_style = name.startswith(("element_", "guide_")) or name == "theme"

    def is_lost(one: Argument) -> bool:
        is_measure = any(is_call(part, *_MEASURES) for part in walk(one.value or node.function))
        is_unknown = not any(parameter.startswith(one.name or "") for parameter in known)
        is_element = is_call(one.value, *SIGNATURES) and not is_unknown
        return bool(one.name) and not is_element and (is_measure or (is_style and is_unknown))

    lost = list(filter(is_lost, node.arguments))
    t.lines += [
        comment(f"Left out, for plotnine: {deparse(Call(Symbol(name), (one,)))}") for one in lost
    ]
    return [one for one in node.arguments if one not in lost]


@rule(REWRITES, *SYNONYMS)
def _synonym(t: Translator, node: Call) -> Node:
    return replace(node, function=Symbol(SYNONYMS[function_name(node) or ""]))


@rule(STATEMENTS, "plot_grid", "ggarrange")
def _arranged(t: Translator, node: Call, sink: Sink) -> bool:
    """Where their page is shown at once, these are `grid.arrange`."""
    if sink is not Use.SHOW or any(
        one.name not in (None, "nrow", "ncol") for one in node.arguments
    ):
        return False
    t.emit(Call(call("::", Symbol("gridExtra"), Symbol("grid.arrange")), node.arguments), sink)
    return True


@rule(EXPRESSIONS, *SIGNATURES)
def _plotnine(t: Translator, node: Call) -> Code:
    name = function_name(node) or ""
    passed: list[Passed] = []
    for one in match(name, SIGNATURES[name], _drawable(t, name, node), str, loosely=True):
        special = _SPECIAL.get(one.parameter or "")
        if special and (pairs := special(t, name, one)) is not None:
            passed += pairs
        else:
            by_position = one.parameter in ("mapping", "label", "lower", "upper", "new") and (
                one.parameter != "label" or not name.startswith(("geom", "annotate"))
            )
            passed.append(
                (
                    None if by_position else parameter_name(one.parameter or ""),
                    literal_list(t, one.value) or t.value(one.value),
                )
            )
    if len({key for key, _ in passed if key}) < sum(key is not None for key, _ in passed):
        raise Untranslatable(f"`{name}` is given one setting under two names", name)
    return Code(call_text(f"p9.{name}", passed), kinds.PLOT)


def _aligned(t: Translator, function: str, one: Matched) -> list[Passed]:
    """plotnine aligns text on a side or on its centre."""
    if function.startswith("position_"):
        return [(one.parameter, t.value(one.value))]
    if (number := t.value(one.value).number) is None:
        raise Untranslatable(f"plotnine takes only a plain number for `{one.parameter}`")
    side = _ALIGNMENTS[one.parameter or ""][(number > 0.25) + (number >= 0.75)]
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


_SPECIAL: dict[str, Special] = {
    **dict.fromkeys(_ALIGNMENTS, _aligned),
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
