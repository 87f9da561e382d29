"""R's matched arguments as Python's: by position, by keyword, or under the title R gives them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Code, Passed, Untranslatable, helper, is_keyword_argument, string
from pyglmr.migrate.library import Matched, Signature, traits
from pyglmr.migrate.static_types import Shape
from pyglmr.syntax import Symbol, deparse
from pyglmr.syntax.queries import is_call, label, words

# An argument and its translation, which is None for R's `...`.
Translation = tuple[Matched, Code | None]

# A generic finds its method by its first argument, which must then have no keyword.
_SUBJECTS = words("object x model fit mod formula")


def add_titles(function: str, given: Sequence[Translation]) -> list[Translation]:
    """The arguments, with the names that R takes from their code and Python could not."""
    parameters = {one.parameter for one, _ in given}
    if function == "chisq.test" and "y" in parameters:
        return [(one, _title_dimension(one, code)) for one, code in given]
    if function == "as.data.frame":
        return [(one, _title_lone_column(one, code)) for one, code in given]
    if function in ("AIC", "BIC", "AICc") and sum(not one.name for one, _ in given) > 1:
        return [(one, code if one.name else _title_row(one, code)) for one, code in given]
    if function == "by":
        return [(one, _title_group(one, code)) for one, code in given]
    binds_columns = traits(function).dots == "columns"
    is_table = function in ("table", "ftable") and "dnn" not in parameters
    if is_table or (binds_columns and all(_is_plain_column(*pair) for pair in given)):
        return [(_name_after_variable(one) if code else one, code) for one, code in given]
    if not binds_columns:
        return list(given)
    are_vectors = all(code.kind.shape in static_types.ATOMIC for _, code in given if code)
    makes_frame = function != "rbind" and not (function == "cbind" and are_vectors)
    return [(one, _title_column(one, code, makes_frame)) for one, code in given]


def _name_after_variable(one: Matched) -> Matched:
    is_variable = isinstance(one.value, Symbol) and not one.name
    return replace(one, name=label(one.value)) if is_variable else one


def _is_plain_column(one: Matched, code: Code | None) -> bool:
    """Whether it has a name, or is a vector that a keyword would name just as R does."""
    is_vector = isinstance(one.value, Symbol) and code is not None and code.kind.is_flat
    return bool(one.name) or (is_vector and is_keyword_argument(label(one.value) or ""))


def _title_dimension(one: Matched, code: Code | None) -> Code | None:
    """`chisq.test` titles its table with its arguments' code. It reads `d["x"]` as `d$x`."""
    text = deparse(one.value)
    if not code or one.parameter not in ("x", "y"):
        return code
    name, _, column = text.partition("$")
    is_guessed = code.text in (text, f'{name}["{column}"]', f'r.field({name}, "{column}")')
    return code if is_guessed else helper("Named", string(text), code)


def _title_lone_column(one: Matched, code: Code | None) -> Code | None:
    """`as.data.frame` names a vector after its code."""
    if not code or one.parameter != "x" or not (code.kind.is_flat or is_call(one.value, "predict")):
        return code
    return _title_column(replace(one, parameter=None, name=None), code, makes_frame=True)


def _title_row(one: Matched, code: Code | None) -> Code | None:
    """`AIC` names each row after a model's code."""
    text = deparse(one.value)
    return code if not code or code.text == text else helper("Named", string(text), code)


def _title_group(one: Matched, code: Code | None) -> Code | None:
    """`by` heads each group with the code of its indices, unless they have names of their own."""
    if not code or one.parameter != "INDICES" or code.kind.shape in (Shape.FRAME, Shape.LIST):
        return code
    return helper("Named", string(deparse(one.value)), code)


def _title_column(one: Matched, code: Code | None, makes_frame: bool) -> Code | None:
    """A frame's column is named after any code, and a matrix's only after a variable."""
    if code is None or one.name or one.parameter or code.kind.shape in (Shape.FRAME, Shape.LIST):
        return code
    text = deparse(one.value)
    is_needed = code.text != text if isinstance(one.value, Symbol) else makes_frame
    return helper("Named", string(text), code, "implied=True") if is_needed else code


def arrange_arguments(
    signature: Signature,
    given: Sequence[Translation],
    dots: Callable[[], list[Passed]],
    spell: Callable[[str], str],
    ordered: bool = False,
) -> list[Passed]:
    """Python's arguments. `ordered` keeps the named and unnamed items of `...` in their order."""
    positional = _positional(signature, given)
    items = [one for one, code in given if not one.parameter or not code]
    names = [spell(one.name) for one in items if one.name]
    parameters = signature.leading + signature.trailing
    clashes = len({*names, *parameters}) < len(names) + len(parameters)
    # Python's keywords come after all that is passed by position.
    last_unnamed = max((n for n, one in enumerate(items) if not one.name), default=0)
    wrapped = {id(one) for one in items[: None if clashes else last_unnamed] if ordered}
    passed: list[Passed] = [(None, code) for code in positional.values()]
    for one, code in given:
        if code is None:
            passed += dots()
        elif one.parameter in positional:
            continue
        elif one.name and id(one) in wrapped:
            passed.append((None, helper("Named", string(one.name), code)))
        else:
            passed.append((one.parameter or (spell(one.name) if one.name else None), code))
    return passed


def _positional(signature: Signature, given: Sequence[Translation]) -> dict[str, Code]:
    """The leading parameters to pass by position: those that the script did, or that must be."""
    held = {one.parameter: (one, code) for one, code in given if code}
    overflows = any(code and not one.parameter and not one.name for one, code in given)
    found = {}
    for position, parameter in enumerate(signature.leading):
        if parameter not in held:
            if overflows:
                raise Untranslatable(f"the argument `{parameter}` must come before the others")
            break
        one, code = held[parameter]
        is_subject = position == 0 and parameter in _SUBJECTS
        if one.name and not (overflows or is_subject or position < signature.unnamed):
            break
        found[parameter] = code
    return found
