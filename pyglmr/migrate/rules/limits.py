"""What the library would refuse at run time is a gap, wherever the script shows enough to tell."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from pyglmr.base.indexing.frames import as_column
from pyglmr.core.catalogue import snake_case
from pyglmr.core.conditions import PyglmrError, Unsupported, collect_warnings
from pyglmr.core.result import Result, lines
from pyglmr.migrate.code import UNPACKED, Code, Passed, Untranslatable
from pyglmr.migrate.library import (
    match,
    methods_of,
    mirrored,
    shared_signature,
    signature_of,
    traits,
)
from pyglmr.migrate.refusals import refusal
from pyglmr.migrate.stand_ins import UNKNOWN, is_stand_in, stand_in
from pyglmr.migrate.static_types import Shape
from pyglmr.printing import coefficients
from pyglmr.printing.style import Style, with_full_names
from pyglmr.stats.generics import FittedModel
from pyglmr.syntax import Argument, Symbol

# The fields that `step` adds to the fit that it chooses.
_OF_STEP = ("anova", "keep")
_signature = cache(inspect.signature)


def require_supported(
    name: str, methods: Sequence[Callable[..., Any]], passed: Sequence[Passed]
) -> None:
    """Refuse a call that every method which could take it would refuse."""
    if name == "print":
        require_printable(passed)
    if any(keyword is UNPACKED for keyword, _ in passed):
        return
    positional = [stand_in(code) for keyword, code in passed if keyword is None]
    named = {keyword: stand_in(code) for keyword, code in passed if keyword}
    reasons = [refusal(method, positional, named) for method in methods if takes(method, passed)]
    if "regex" in traits(name).hints and not any(reasons):
        reasons = [_refused_pattern(methods[0], positional, named)]
    if reasons and all(reasons):
        raise Untranslatable(f"`{name}`: {reasons[-1]}", name)
    if not reasons and len(methods) > 1:
        raise Untranslatable(f"no method of pyglmr's `{name}` takes these arguments", name)


def _refused_pattern(
    function: Callable[..., Any], positional: list[Any], named: dict[str, Any]
) -> str | None:
    """A pattern is parsed before it is refused, so a function of text is tried on a letter."""
    signature = signature_of(function)
    given = dict(zip(signature.leading, positional, strict=False)) | named
    if type(given.get("pattern")) is not str:
        return None
    given |= dict.fromkeys(given.keys() & {"x", "text", "string", "replacement"}, "a")
    if any(map(is_stand_in, given.values())):
        return None
    try:
        with collect_warnings():
            function(**given)
    except (Unsupported, PyglmrError, TypeError) as error:
        return str(error) if isinstance(error, Unsupported) else None
    return None


def require_handed_on(name: str, count: int, passed: Sequence[Passed]) -> None:
    """Refuse the keywords of another function's `...`, if the function `name` would.

    They reach it after `count` arguments that are not known.
    """
    if name not in mirrored():
        return
    keywords = [(keyword, code) for keyword, code in passed if keyword and keyword is not UNPACKED]
    methods = methods_of(traits(name))
    arguments = [Argument(Symbol("value"), keyword) for keyword, _ in keywords]
    matched = match(name, shared_signature(methods), arguments)
    for one, (keyword, _) in zip(matched, keywords, strict=True):
        if one.parameter not in (None, keyword):
            raise Untranslatable(f"write `{one.parameter}` in full, as it is handed on", name)
    require_supported(name, methods, [*[(None, "value")] * count, *keywords])


def require_printable(passed: Sequence[Passed]) -> None:
    """Refuse an argument of `print` that no method has, or that the one for this class lacks."""
    given = {key: code for key, code in passed if key and key is not UNPACKED}
    options = with_full_names(given)
    if unknown := options.keys() - _print_arguments():
        raise Untranslatable(f"pyglmr's `print` has no argument `{min(unknown)}`", "print")
    subject = passed[0][1] if passed else None
    if isinstance(subject, Code) and subject.kind.result and subject.kind.shape is Shape.RESULT:
        named = [(key, code) for key, code in options.items() if key != "x"]
        if not takes(lines.dispatch(subject.kind.result), [(None, subject), *named]):
            raise Untranslatable("pyglmr's `print` does not take these arguments here", "print")


def require_field(subject: Code, name: str) -> None:
    """Refuse a field that no result of this class has, under its name or the start of it."""
    r_class = subject.kind.result
    if r_class is None or subject.kind.shape is not Shape.RESULT:
        return
    classes = [r_class, *_subclasses(r_class)]
    # A model's `__getattr__` gives hints, and no field.
    is_open = hasattr(r_class, "__getattr__") and not issubclass(r_class, FittedModel)
    if is_open or not r_class.r_fields:
        return
    annotated = (inspect.get_annotations(owner) for one in classes for owner in one.__mro__)
    known = {field for fields in (*map(dir, classes), *annotated) for field in fields}
    known.update(_OF_STEP)
    # A class that lists its fields by a property has those of its parent.
    listed = (one.r_fields for one in classes if not isinstance(one.r_fields, property))
    known.update(field for fields in listed for field in fields)
    if not any(field.startswith((name, snake_case(name))) for field in known):
        raise Untranslatable(f"pyglmr's {r_class.r_class[0]} has no field `{name}`")


def _subclasses(parent: type[Result]) -> list[type[Result]]:
    return [one for child in parent.__subclasses__() for one in (child, *_subclasses(child))]


def require_changeable(subject: Code, value: Code) -> None:
    """Refuse `x$name <- value` where `x` is a result that takes no change, or cannot hold it."""
    r_class = subject.kind.result if subject.kind.shape is Shape.RESULT else None
    if r_class and r_class.with_field is Result.with_field:
        raise Untranslatable(f"pyglmr cannot change a field of a {r_class.r_class[0]}")
    is_column = subject.kind.shape is Shape.FRAME
    if is_column and (reason := refusal(as_column, [stand_in(value), UNKNOWN], {})):
        raise Untranslatable(reason)


def takes(function: Callable[..., Any], passed: Sequence[Passed]) -> bool:
    """Whether Python would let the function be called with these arguments."""
    positional = [code for keyword, code in passed if keyword is None]
    named = {keyword: code for keyword, code in passed if keyword}
    try:
        _signature(function).bind_partial(*positional, **named)
    except TypeError:
        return False
    return True


@cache
def _print_arguments() -> frozenset[str]:
    """The arguments of every method of `print`, since each hands on those that it lacks."""
    printers = [*lines.registry.values(), coefficients.coefficient_lines]
    signatures = list(map(signature_of, printers))
    names = (name for one in signatures for name in one.leading[1:] + one.trailing)
    return frozenset(("x", *names, *Style.__slots__))
