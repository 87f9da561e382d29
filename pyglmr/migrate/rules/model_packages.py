"""Calls of caret, nnet and lmtest whose meaning depends on more than their arguments' values."""

from __future__ import annotations

from dataclasses import replace

from pyglmr.formula.notation import Formula
from pyglmr.migrate.code import Binding, Code, Untranslatable, helper
from pyglmr.migrate.effects import Effect
from pyglmr.migrate.inference import CallInfo
from pyglmr.migrate.library import Matched
from pyglmr.migrate.rules.calls import AFTER_CALL, library_call
from pyglmr.migrate.translator import EXPRESSIONS, REWRITES, Translator, rule
from pyglmr.syntax import Call, Constant
from pyglmr.syntax.queries import argument, is_call, label, words

# Loading one of these loads MASS, whose method then prints nnet's tables of tests.
_LOAD_MASS = words("MASS car caret AER effects pscl arm rms mice multcomp epiDisplay generalhoslem")


@rule(REWRITES, "train", "regsubsets")
def _name_data(t: Translator, node: Call) -> Call | None:
    """After a formula comes its data, where our one function for both forms has `y`."""
    if len(node.arguments) < 2 or node.arguments[1].name or argument(node, "data"):
        return None
    first, second, *others = node.arguments
    held = t.kind_of(label(first.value) or "")
    if not is_call(first.value, "~", "as.formula") and not (held and held.result is Formula):
        return None
    return replace(node, arguments=(first, replace(second, name="data"), *others))


@rule(EXPRESSIONS, "train")
def _train(t: Translator, node: Call) -> Code | None:
    """caret draws a seed before it computes `trControl`, which may draw folds of its own."""

    def control(one: Matched) -> Code:
        code = t.value(one.value)
        if Effect.ACTS not in t.effects_of(one.value):
            return code
        return Code(f"lambda: {code}", code.kind, Binding.LAMBDA)

    return library_call(t, node, {"trControl": control})


@rule(EXPRESSIONS, "Anova")
def _anova_of_car(t: Translator, node: Call) -> None:
    """For a linear model, the second place is that of a model which gives the error."""
    placed = [one.value for one in node.arguments if not one.name]
    held = t.kind_of(label(placed[1]) or "") if len(placed) > 1 else None
    if len(placed) > 1 and not isinstance(placed[1], Constant) and not (held and held.is_single):
        raise Untranslatable("pyglmr's `Anova` has no argument `error`", "Anova")


@rule(EXPRESSIONS, "display", "check_overdispersion", "aov")
def _naming_its_fit(t: Translator, node: Call) -> None:
    """These keep or print the name of a fit or of its data, which only R spells as the script."""
    takes_fit = not is_call(node, "aov") or [is_call(one, "~") for one in node.operands] == [False]
    if t.bridging and takes_fit:
        raise Untranslatable("its result names the fit as R does")


@rule(EXPRESSIONS, "glm.diag.plots")
def _ranking_residuals(t: Translator, node: Call) -> None:
    if t.bridging:
        raise Untranslatable("R orders equal residuals by their rounding errors")


def _subject_class(given: CallInfo) -> str | None:
    result = given.first.result
    return result.r_class[0] if result else None


@rule(AFTER_CALL, "anova")
def _anova_without_mass(t: Translator, code: Code, given: CallInfo) -> Code:
    if _subject_class(given) == "multinom" and _LOAD_MASS.isdisjoint(t.surroundings.loaded_so_far):
        return helper("as_data_frame", code, kind=code.kind)
    return code


@rule(AFTER_CALL, "coeftest")
def _coeftest_of_aer(t: Translator, code: Code, given: CallInfo) -> Code:
    if (kind := _subject_class(given)) in ("polr", "multinom") and "AER" in t.surroundings.packages:
        raise Untranslatable(f"pyglmr lacks AER's `coeftest` for a {kind}", "coeftest")
    return code
