"""Where a formula finds the variables that are not in its data.

The library looks them up by name, in the Python functions around the place where it was written.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyglmr.migrate.code import Untranslatable
from pyglmr.migrate.library import Matched, Signature, model_functions, traits
from pyglmr.migrate.rules.values import IN_VIEW
from pyglmr.migrate.scope import StaticScope
from pyglmr.migrate.static_types import Mode
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Node, Symbol, walk
from pyglmr.syntax.queries import is_call, label, strip_brackets, variables

# Beside a formula, any function of R looks these up in `data`, and then in the caller.
_FRAME_PARAMETERS = ("weights", "subset", "offset", "etastart", "mustart")


def parameters_in_data(function: str) -> set[str]:
    """The parameters of a function of a formula that the library takes as R text."""
    declaring = model_functions() if function == "update" else [function]
    return set(_FRAME_PARAMETERS).union(*(traits(name).in_data for name in declaring))


def _owner(t: Translator, name: str) -> StaticScope | None:
    """The function whose variable it is."""
    functions = (scope for scope in t.scope.chain() if scope.parent and not scope.mask)
    return next((one for one in functions if name in one.locals | one.parameters), None)


def keep_in_reach(t: Translator, node: Node) -> None:
    """Make the variables that R text mentions ones that the library will find, with a value."""
    for name in dict.fromkeys(part.name for part in walk(node) if isinstance(part, Symbol)):
        if (owner := _owner(t, name)) is None or name not in owner.variables:
            continue
        if name in t.promises:
            if t.scope.mask:
                raise Untranslatable(f"a formula reads `{name}`, which R computes late")
            value = t.read(name, owner.variables[name])
            t.lines.append(f"{t.bind(name, value.kind, owner)} = {value}")
        elif owner is not t.home and t.home.deferred:
            # Python keeps no variable for a function that only a string of it mentions.
            t.home.opening[f"nonlocal {t.names[name]}"] = None


def require_no_column(t: Translator, node: Node) -> None:
    """Refuse a formula that would take a variable from the columns that `with` put in view."""
    for scope in t.scope.chain():
        for name in variables(node) if scope.mask else ():
            if scope.mask and (name in scope.mask.kind.columns or not scope.mask.kind.complete):
                raise Untranslatable(f"a formula would look for `{name}` among a frame's columns")


def columns_in_view(
    t: Translator, signature: Signature, matched: Sequence[Matched]
) -> list[Matched]:
    """The `data` that a call with a formula lacks, where a frame's columns are in view."""
    formulas = [one.value for one in matched if is_call(strip_brackets(one.value), "~")]
    chain = list(t.scope.chain())
    place = next((place for place, scope in enumerate(chain) if scope.mask), None)
    if place is None or not formulas or (frame := chain[place].mask) is None:
        return []
    names = {name for formula in formulas for name in variables(formula)}
    data = next((one.value for one in matched if "data" in (one.parameter, one.name)), None)
    if data is not None:
        is_same = data == IN_VIEW or t.names.spelling(label(data) or "") == frame.text
        held = t.kind_of(label(data) or "")
        missed = (names & frame.kind.columns.keys()) - set(held.columns if held else ())
        if missed and not is_same:
            raise Untranslatable(f"a formula would look for `{min(missed)}` in two frames")
        return []
    if "data" not in signature.leading + signature.trailing and not signature.takes_names:
        return []
    for scope in chain[:place]:
        hiding = scope.parameters | scope.locals
        if frame.kind.complete or not scope.locals:
            hiding &= frame.kind.columns.keys()
        if hidden := names & hiding:
            raise Untranslatable(f"a formula would confuse `{min(hidden)}` with the column")
    is_parameter = "data" in signature.leading + signature.trailing
    return [Matched("data" if is_parameter else None, IN_VIEW, "data")]


def require_own_formula(t: Translator, function: str, matched: Sequence[Matched]) -> None:
    """A formula that is text, or that of a fit from elsewhere, sees no local variable in R."""
    if not matched or t.home is t.top:
        return
    subject = matched[0].value
    if function == "update":
        is_foreign = label(subject) not in t.home.locals
    else:
        held = t.kind_of(label(subject) or "")
        is_text = not isinstance(subject, Symbol) and label(subject) is not None
        is_foreign = is_text or is_call(subject, "paste", "paste0", "sprintf")
        is_foreign |= held is not None and held.mode is Mode.TEXT
    if not is_foreign:
        return
    for one in matched[1:]:
        if (one.parameter or one.name) not in parameters_in_data(function) and not is_call(
            one.value, "~"
        ):
            continue
        for name in variables(one.value):
            if _owner(t, name) and name in t.names.at_top_level:
                raise Untranslatable(f"R takes the global `{name}` here, and not the function's")
