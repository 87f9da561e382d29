"""The catalogue as the translator reads it, and R's matching of arguments to parameters."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any, get_type_hints

from pyglmr.core.catalogue import (
    EXPORTS,
    Mirror,
    all_mirrors,
    argument_name,
    public_name,
    snake_case,
)
from pyglmr.core.result import Result
from pyglmr.graphics.parameters import GRAPHICAL
from pyglmr.migrate.code import Untranslatable
from pyglmr.syntax import Argument, Node

# The traits of a function that the library does not mirror: it has none.
_UNKNOWN = Mirror("", "", lambda: None)


@dataclass(frozen=True, slots=True)
class Signature:
    # The parameters before R's `...`, which take positions and partial names, and those after.
    leading: tuple[str, ...]
    trailing: tuple[str, ...] = ()
    takes_more: bool = False
    takes_names: bool = False
    # How many of the leading parameters Python allows no keyword for.
    unnamed: int = 0


@dataclass(frozen=True, slots=True)
class Matched:
    """An argument, with the parameter that it goes to: None for R's `...`."""

    parameter: str | None
    value: Node
    name: str | None


@cache
def mirrored() -> dict[str, Mirror]:
    """The record of each R function, by name. Of several packages', the first declared."""
    return {mirror.name: mirror for mirror in reversed(all_mirrors())}


def traits(name: str | None) -> Mirror:
    """The record of an R function, which is blank if the library lacks the function."""
    return mirrored().get(name or "", _UNKNOWN)


@cache
def packages_with(name: str) -> frozenset[str]:
    """The packages whose function of that name ours stands for."""
    records = (mirror for mirror in all_mirrors() if mirror.name == name)
    return frozenset(one for mirror in records for one in (mirror.package, *mirror.also_in))


def name_in_python(mirror: Mirror) -> str:
    own, spelled = public_name(mirror.function), snake_case(mirror.name)
    # `prop.table` is `r.prop_table`, a second name of `r.proportions`.
    is_second = EXPORTS.get(spelled, ("", ""))[1] == own != "show"
    return spelled if is_second else own


def is_generic(mirror: Mirror) -> bool:
    return hasattr(mirror.function, "registry")


def methods_of(mirror: Mirror, result: type | None = None) -> list[Callable[..., Any]]:
    """The functions that a call may reach, given the class of its first argument if known."""
    function: Any = mirror.function
    if not is_generic(mirror):
        return [function]
    if result is not None:
        return [function.dispatch(result)]
    return list(dict.fromkeys(function.registry.values()))


def resolve_annotation(annotation: object, module: str) -> object:
    """The type that an annotation stands for, or None if only a type checker can find it."""
    holder = SimpleNamespace(__annotations__={"value": annotation})
    try:
        return get_type_hints(holder, vars(sys.modules[module]))["value"]
    except NameError:
        return None


@cache
def return_type(function: Callable[..., Any]) -> object:
    function = inspect.unwrap(function)
    annotation = getattr(function, "__annotations__", {}).get("return")
    return resolve_annotation(annotation, function.__module__)


def as_result_class(found: object) -> type[Result] | None:
    return found if isinstance(found, type) and issubclass(found, Result) else None


@cache
def model_functions() -> dict[str, type[Result]]:
    """The functions that fit a formula to data, with the class of their fits."""
    classes = {
        name: as_result_class(return_type(mirror.function))
        for name, mirror in mirrored().items()
        if mirror.in_data and name != "update"
    }
    return {name: found for name, found in classes.items() if found}


def is_model_class(name: str | None) -> bool:
    """Whether it is one of R's names for the class of a fit, such as `glm`."""
    return any(name in fit.r_class for fit in model_functions().values())


@cache
def signature_of(function: Callable[..., Any]) -> Signature:
    parameters = inspect.signature(function).parameters.values()

    def named(*kinds: object) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in parameters if parameter.kind in kinds)

    kinds = inspect.Parameter
    return Signature(
        named(kinds.POSITIONAL_ONLY, kinds.POSITIONAL_OR_KEYWORD),
        named(kinds.KEYWORD_ONLY),
        takes_more=bool(named(kinds.VAR_POSITIONAL)),
        takes_names=bool(named(kinds.VAR_KEYWORD)),
        unnamed=len(named(kinds.POSITIONAL_ONLY)),
    )


def shared_signature(methods: Sequence[Callable[..., Any]]) -> Signature:
    """What a generic takes when the method is not known: any method's names, after its own."""
    first, *others = map(signature_of, methods)
    if not others:
        return first
    names = dict.fromkeys(
        name for one in (first, *others) for name in one.leading[1:] + one.trailing
    )
    takes_names = any(one.takes_names for one in others) or first.takes_names
    return Signature(first.leading[:1], tuple(names), True, takes_names)


def match(
    function: str,
    signature: Signature,
    arguments: Sequence[Argument],
    spell: Callable[[str], str] = argument_name,
    loosely: bool = False,
) -> list[Matched]:
    """Match as R does: by whole name, then by the start of a name, then by position.

    `loosely` lets the start of a name reach the parameters after `...` too.
    """
    places: dict[int, str] = {}
    named = {n: spell(given.name) for n, given in enumerate(arguments) if given.name}
    for position, name in named.items():
        if name in signature.leading + signature.trailing:
            if name in places.values():
                raise Untranslatable(f"`{function}` is given the argument `{name}` twice", function)
            places[position] = name
    # Without `*args`, keyword-only parameters may just follow one of R's that we lack.
    reachable = signature.leading
    if loosely or not signature.takes_more:
        reachable += signature.trailing
    if function == "save":
        # Its keywords are the names of the saved objects, and never the start of a parameter's.
        reachable = ()
    for position, name in named.items():
        started = [one for one in reachable if one.startswith(name) and one not in places.values()]
        is_graphical = name in GRAPHICAL and traits(function).dots == "graphical"
        if position not in places and len(started) == 1 and not is_graphical:
            places[position] = started[0]
        elif position not in places and not signature.takes_names:
            reason = f"pyglmr's `{function}` has no argument `{arguments[position].name}`"
            raise Untranslatable(reason, function)
    free = [name for name in signature.leading if name not in places.values()]
    unnamed = [n for n in range(len(arguments)) if n not in named]
    places |= dict(zip(unnamed, free, strict=False))
    if not signature.takes_more and any(arguments[n].value for n in unnamed[len(free) :]):
        count = len(signature.leading)
        raise Untranslatable(f"pyglmr's `{function}` takes {count} arguments by position", function)
    return [
        Matched(places.get(position), given.value, given.name)
        for position, given in enumerate(arguments)
        if given.value is not None
    ]


def may_return_axes(name: str) -> bool:
    """Whether our function may give matplotlib's axes or figure, where R's gives NULL."""
    if name not in mirrored() or (mirror := traits(name)).effect != "plot":
        return False
    annotations = (inspect.signature(one).return_annotation for one in methods_of(mirror))
    return any(kind in str(annotation) for annotation in annotations for kind in ("Axes", "Figure"))
