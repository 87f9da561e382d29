"""The classic slips of a port, each as the change to R's code that would make the same slip."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pyglmr.parity.ports.grids import as_texts
from pyglmr.parity.ports.names import term_key
from pyglmr.parity.values import Value
from pyglmr.syntax import Argument, Call, Node, Symbol, deparse, parse, quoted, walk
from pyglmr.syntax.literals import backticked
from pyglmr.syntax.queries import (
    argument,
    function_name,
    is_call,
    is_false,
    is_true,
    text_of,
    words,
)

_PARAMETERS = {
    "glm": ("formula", "family", "data", "weights"),
    "lm": ("formula", "data", "subset", "weights"),
    "glm.nb": ("formula", "data", "weights"),
}
_LINKS = {
    "binomial": ("logit", "probit", "cloglog"),
    "poisson": ("log", "identity"),
    "gaussian": ("identity", "log"),
    "Gamma": ("inverse", "log", "identity"),
    "inverse.gaussian": ("1/mu^2", "log"),
}
# statsmodels' names.
_FAMILY_CLASSES = {"inverse.gaussian": "InverseGaussian", "negative.binomial": "NegativeBinomial"}
_LINK_CLASSES = {"inverse": "InversePower", "cloglog": "CLogLog", "1/mu^2": "InverseSquared"}
_APPLYING = words("aggregate apply ave by lapply sapply tapply vapply across map map_dbl")
_MOST_LEVELS = 12
_MOST_COLUMNS = 6


@dataclass(frozen=True, slots=True)
class Slip:
    cause: str
    # The change to the Python that mends it.
    remedy: str
    # R code that makes the slip, in place of the call.
    code: str


@dataclass(frozen=True, slots=True)
class Facts:
    """The value that R's statement assigns, and the Python fit that was compared with it."""

    r: Value | None = None
    python: Value | None = None

    @property
    def has_same_rows(self) -> bool:
        fits = (self.r, self.python)
        counts = {one.length if fit and (one := fit.part("fitted.values")) else 0 for fit in fits}
        return len(counts) == 1 and 0 not in counts


def propose_slips(call: Call, facts: Facts) -> Iterator[Slip]:
    name = function_name(call) or ""
    if name in _PARAMETERS and "formula" in (model := _Model(call, facts)).given:
        for find in (_flip, _recode, _drop_intercept, _offset, _weigh, _change_family, _omit):
            yield from find(model)
    elif name in _OTHERS:
        yield from _OTHERS[name](call)
    elif name in _APPLYING:
        yield from _apply_spread(call)


def propose_row_slips(code: Node, frame: Value) -> Iterator[Slip]:
    """Ways to lose rows of the data frame that `code` makes."""
    tests = {}
    for name, column in zip(frame.names, frame.parts, strict=False):
        if len(column.data) and (as_texts(column) == "").any():
            is_text = column.kind == "character" or column.has("levels")
            spelled = backticked(name)
            tests[name] = f"!is.na({spelled})" + (f' & {spelled} != ""' if is_text else "")
    remedy = "R drops a row only from a model or a summary that uses its missing column"
    groups = [list(tests)] if len(tests) > 1 else []
    for names in [*groups, *([name] for name in list(tests)[:_MOST_COLUMNS])]:
        condition = " & ".join(tests[name] for name in names)
        advice = f"keep the rows that lack {' or '.join(names)}, which dropna() removes: {remedy}"
        yield Slip("rows-dropped", advice, f"subset({deparse(code)}, {condition})")
    if is_call(code, "read.csv", "read.csv2", "read.table", "read_csv", "read_excel"):
        yield Slip("rows-dropped", "remove drop_duplicates()", f"unique({deparse(code)})")


def run_to_convergence(call: Call) -> str:
    return _with(call, control="glm.control(epsilon = 1e-14, maxit = 100)")


def _with(call: Call, **changes: str | None) -> str:
    """A call's code, with these arguments set or, for None, removed. `_` stands for a dot."""
    codes = {name.replace("_", "."): code for name, code in changes.items()}
    kept = [one for one in call.arguments if one.name not in codes]
    added = [Argument(parse(code).statements[0], name) for name, code in codes.items() if code]
    return deparse(replace(call, arguments=(*kept, *added)))


class _Model:
    """A call to a model function, with its first arguments named."""

    def __init__(self, call: Call, facts: Facts) -> None:
        parameters = _PARAMETERS[function_name(call) or ""]
        free = (name for name in parameters if argument(call, name) is None)
        named = tuple(replace(one, name=one.name or next(free, None)) for one in call.arguments)
        self.call, self.facts = replace(call, arguments=named), facts
        self.given = {one.name: one.value for one in named if one.name and one.value}
        formula = self.given.get("formula")
        is_written = isinstance(formula, Call) and formula.name == "~"
        self.sides = formula.operands if isinstance(formula, Call) and is_written else []
        self.family, self.link = read_family(facts.r) if facts.r else ("", "")

    def with_formula(self, update: str) -> str:
        """`update` is a formula in which a dot stands for that side as it was."""
        if len(self.sides) != 2:
            return _with(self.call, formula=f"update({deparse(self.given['formula'])}, {update})")
        halves = zip(update.split("~"), map(deparse, self.sides), strict=True)
        return _with(self.call, formula="~".join(a.replace(" . ", f" {b} ") for a, b in halves))


def read_family(fit: Value) -> tuple[str, str]:
    family = fit.part("family")
    if family is None:
        return ("gaussian", "identity") if "lm" in fit.classes else ("", "")
    name, link = (
        "".join(one.texts()) if one else "" for one in map(family.part, ("family", "link"))
    )
    return ("negative.binomial" if name.startswith("Negative") else name), link


def _flip(model: _Model) -> Iterator[Slip]:
    if "binomial" not in model.family.removeprefix("negative.binomial"):
        return
    remedy = (
        "code the response as 0 and 1, with 1 for what R models: any level but the first "
        "(statsmodels takes the first level of a text column for the success)"
    )
    if model.sides and isinstance(left := model.sides[0], Call) and is_call(left, "cbind"):
        swapped = deparse(replace(left, arguments=left.arguments[::-1]))
        advice = "put the successes before the failures"
        yield Slip("response-flipped", advice, model.with_formula(f"{swapped} ~ . "))
    else:
        flipped = "I(as.integer(factor( . )) == 1) ~ . "
        yield Slip("response-flipped", remedy, model.with_formula(flipped))
        yield Slip("response-flipped", "model 1 - y", model.with_formula("I(1 - ( . )) ~ . "))


def _recode(model: _Model) -> Iterator[Slip]:
    """Another reference for each factor: the level that Python's fit has no term for."""
    r, python = model.facts.r, model.facts.python
    factors = r.part("xlevels") if r else None
    estimates = python.part("coefficients") if python else None
    terms = set(map(term_key, estimates.names)) if estimates else set()
    named, guessed = {}, []
    for name, held in zip(factors.names, factors.parts, strict=False) if factors else ():
        levels = held.texts()
        absent = [at for at, level in enumerate(levels) if term_key(name + level) not in terms]
        if len(absent) == 1 and absent[0]:
            named[name] = levels, absent[0]
        elif len(absent) > 1:
            guessed += [{name: (levels, at)} for at in range(1, len(levels))]
    for choice in [named] if named else guessed[:_MOST_LEVELS]:
        codings = (
            f"{backticked(name)} = contr.treatment(c({', '.join(map(quoted, levels))}), {at + 1})"
            for name, (levels, at) in choice.items()
        )
        remedies = (
            f"C({name}, Treatment({levels[0]!r})), as R's reference is {levels[0]!r} "
            f"and Python's {levels[at]!r}"
            for name, (levels, at) in choice.items()
        )
        code = _with(model.call, contrasts=f"list({', '.join(codings)})")
        yield Slip("reference-level", f"write {'; '.join(remedies)}", code)


def _drop_intercept(model: _Model) -> Iterator[Slip]:
    estimates = model.facts.python.part("coefficients") if model.facts.python else None
    if estimates and "intercept" in map(term_key, estimates.names):
        return
    remedy = "add the constant: sm.add_constant(X), fit_intercept=True, or no `- 1` in the formula"
    yield Slip("no-intercept", remedy, model.with_formula(" . ~ . - 1"))
    # With its dummies already made, the design loses one column and gains none.
    family = "" if function_name(model.call) == "lm" else ", family = family(.fit)"
    weights = "weights(.fit)" if not family else ".fit$prior.weights"
    refit = f"{'glm' if family else 'lm'}(.y ~ .x - 1{family}, weights = .w, offset = .o)"
    response = ".fit$y" if family else "fitted(.fit) + residuals(.fit)"
    parts = (
        f".fit <- {deparse(model.call)}",
        f".x <- model.matrix(.fit)[, -1]; .y <- {response}; .w <- {weights}",
        ".o <- .fit$offset",
        "if (is.null(.w)) .w <- rep(1, length(.y)); if (is.null(.o)) .o <- rep(0, length(.y))",
    )
    yield Slip("no-intercept", remedy, f"{{{'; '.join(parts)}; {refit}}}")


def _offset(model: _Model) -> Iterator[Slip]:
    right = model.sides[-1] if model.sides else None
    terms = [one for one in walk(right) if is_call(one, "offset")] if right else []
    offset = model.given.get("offset") or (terms[0].operands[0] if terms else None)  # type: ignore[union-attr]
    if offset is None:
        return
    code = deparse(offset)
    spelled = re.sub(r"\blog\(", "np.log(", code)
    remedy = f"pass offset={spelled}, which R adds to the linear predictor as it is"
    # `exposure=` takes the logarithm itself.
    for wrong in (f"0 * ({code})", f"exp({code})", f"log({code})"):
        if "offset" in model.given:
            yield Slip("offset", remedy, _with(model.call, offset=wrong))
        else:
            formula = deparse(model.given["formula"]).replace(deparse(terms[0]), f"offset({wrong})")
            yield Slip("offset", remedy, _with(model.call, formula=formula))


def _weigh(model: _Model) -> Iterator[Slip]:
    if (given := model.given.get("weights")) is None:
        return
    weights = deparse(given)
    remedy = f"pass var_weights={weights} (sample_weight in scikit-learn, weights in WLS)"
    for wrong in (None, f"1 / ({weights})", f"({weights})^2", f"sqrt({weights})"):
        yield Slip("weights", remedy, _with(model.call, weights=wrong))
    if (data := model.given.get("data")) is not None:
        rows = f"rep(seq_len(nrow({deparse(data)})), with({deparse(data)}, {weights}))"
        code = _with(model.call, weights=None, data=f"({deparse(data)})[{rows}, ]")
        yield Slip("weights", f"{remedy}: freq_weights counts each row that many times", code)


def _change_family(model: _Model) -> Iterator[Slip]:
    family, link = model.family.removeprefix("quasi"), model.link
    as_glm = replace(model.call, function=parse("glm").statements[0])
    theirs = read_family(model.facts.python) if model.facts.python else ("", "")
    every = [(name, one) for name, links in _LINKS.items() for one in links]
    link_class = _LINK_CLASSES.get(link, link.capitalize())
    spelled = f"sm.families.{_FAMILY_CLASSES.get(family, family.capitalize())}"
    remedy = f"pass family={spelled}(sm.families.links.{link_class}())"
    if is_call(model.call, "glm.nb"):
        remedy = "fit sm.NegativeBinomial, which estimates theta: a GLM family fixes alpha at 1"
    elif model.facts.python and not len(model.facts.python.numbers("p.value")):
        remedy = f"choose the {family} family, with the {link} link"
    if family in ("poisson", "binomial"):
        is_quasi = model.family.startswith("quasi")
        advice = 'fit with scale="X2" and use_t=True' if is_quasi else "fit with no scale="
        other = family if is_quasi else f"quasi{family}"
        yield Slip("dispersion", advice, _with(as_glm, family=f"{other}({quoted(link)})"))
    for name, other in [theirs] if all(theirs) else every:
        if name == "negative.binomial":
            yield Slip("family", remedy, _with(as_glm, family="MASS::negative.binomial(1)"))
        elif name in _LINKS and (name, other) != (family, link):
            code = _with(as_glm, family=f"{name}({quoted(other)})")
            yield Slip("link" if name == family else "family", remedy, code)


def _omit(model: _Model) -> Iterator[Slip]:
    if (data := model.given.get("data")) is not None and not model.facts.has_same_rows:
        remedy = "remove dropna(), or give it the model's columns alone with subset="
        yield Slip("rows-dropped", remedy, _with(model.call, data=f"na.omit({deparse(data)})"))


def _predict(call: Call) -> Iterator[Slip]:
    if text_of(argument(call, "type")) == "response":
        remedy = (
            "predict the mean: predict() in statsmodels and glum, predict_proba in scikit-learn"
        )
        yield Slip("scale-of-prediction", remedy, _with(call, type=None))
    else:
        remedy = 'predict the linear predictor, as R does by default: predict(..., which="linear")'
        yield Slip("scale-of-prediction", remedy, _with(call, type='"response"'))


def _fitted(call: Call) -> Iterator[Slip]:
    if call.operands:
        remedy = "use predict(): the fittedvalues of Logit and Poisson are linear predictors"
        yield Slip("scale-of-prediction", remedy, f"predict({deparse(call.operands[0])})")


def _spread(call: Call) -> Iterator[Slip]:
    if not call.operands:
        return
    name, x = function_name(call), deparse(call.operands[0])
    count = f"NROW({x})" if name == "scale" else f"sum(!is.na({x}))"
    power = {"sd": 0.5, "var": 1, "scale": -0.5}[name or ""]
    remedy = "pass ddof=1, which pandas has by default, and numpy and StandardScaler have not"
    yield Slip("ddof", remedy, f"({deparse(call)} * (1 - 1 / {count})^({power}))")


def _apply_spread(call: Call) -> Iterator[Slip]:
    """The same slip where `sd` or `var` is handed to `tapply`, `aggregate` and their like."""
    for at, one in enumerate(call.arguments):
        if isinstance(one.value, Symbol) and one.value.name in ("sd", "var"):
            use = parse(f"{one.value.name}(x, na.rm = na.rm)").statements[0]
            for slip in _spread(use) if isinstance(use, Call) else ():
                function = parse(f"function(x, na.rm = FALSE) {slip.code}").statements[0]
                arguments = list(call.arguments)
                arguments[at] = replace(one, value=function)
                yield replace(slip, code=deparse(replace(call, arguments=tuple(arguments))))


def _continuity(call: Call) -> Iterator[Slip]:
    is_off = is_false(argument(call, "correct"))
    option = "use_continuity" if is_call(call, "wilcox.test") else "correction"
    code = _with(call, correct="TRUE" if is_off else "FALSE")
    yield Slip("continuity-correction", f"pass {option}={not is_off}", code)


def _variances(call: Call) -> Iterator[Slip]:
    is_pooled = is_true(argument(call, "var.equal"))
    code = _with(call, var_equal="FALSE" if is_pooled else "TRUE")
    yield Slip("variance-assumption", f"pass equal_var={is_pooled}", code)


def _summarise(call: Call) -> Iterator[Slip]:
    remedy = 'fit with scale="X2" and use_t=True'
    yield Slip("dispersion", remedy, _with(call, dispersion="1"))


def _merge(call: Call) -> Iterator[Slip]:
    kept = (is_true(argument(call, name)) for name in ("all", "all.x", "all.y"))
    hows = [how for how, is_kept in zip(("outer", "left", "right"), kept, strict=True) if is_kept]
    if hows:
        code = _with(call, all=None, all_x=None, all_y=None)
        yield Slip("rows-dropped", f'pass how="{hows[0]}" to merge', code)


def _join(call: Call) -> Iterator[Slip]:
    code = deparse(replace(call, function=parse("inner_join").statements[0]))
    yield Slip("rows-dropped", 'pass how="left" to merge', code)


_OTHERS: dict[str, Callable[[Call], Iterator[Slip]]] = {
    "predict": _predict,
    "fitted": _fitted,
    "summary": _summarise,
    "merge": _merge,
    "left_join": _join,
    **dict.fromkeys(("sd", "var", "scale"), _spread),
    **dict.fromkeys(("chisq.test", "prop.test", "mcnemar.test", "wilcox.test"), _continuity),
    **dict.fromkeys(("t.test", "oneway.test"), _variances),
}
