"""The R functions that the library mirrors, and R's matching of arguments to their parameters."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pyglmr.core.catalogue import EXPORTS, all_mirrors, argument_name, public_name, snake_case
from pyglmr.graphics.parameters import GRAPHICAL
from pyglmr.migrate.code import Untranslatable
from pyglmr.syntax import Argument, Node
from pyglmr.syntax.queries import words

# `cex` given to these is R's graphical parameter, and not the start of `cex.id` or `cex.names`.
_DRAWING = words("plot lines points barplot boxplot hist pairs legend plot.roc")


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


@dataclass(frozen=True, slots=True)
class Entry:
    r_name: str
    package: str
    public_name: str
    function: Callable[..., Any]
    draws: bool

    def methods(self, result: type | None) -> list[Callable[..., Any]]:
        """The functions that a call may reach, given the class of its first argument if known."""
        registry = getattr(self.function, "registry", None)
        if registry is None:
            return [self.function]
        if result is not None:
            return [self.function.dispatch(result)]  # type: ignore[attr-defined]
        return list(dict.fromkeys(registry.values()))


@cache
def entries() -> dict[str, Entry]:
    """Every exported function that stands for an R function, by R's name."""
    found = {}
    for mirror in all_mirrors():
        name, own = mirror.name, public_name(mirror.function)
        # `prop.table` is `r.prop_table`, a second name of `r.proportions`.
        is_second = EXPORTS.get(snake_case(name), ("", ""))[1] == own != "show"
        chosen = snake_case(name) if is_second else own
        entry = Entry(name, mirror.package, chosen, mirror.function, mirror.effect == "random")
        found.setdefault(name, entry)
    return found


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
    reachable = signature.leading + signature.trailing * (loosely or not signature.takes_more)
    if function == "save":
        # Its keywords are the names of the saved objects.
        reachable = ()
    for position, name in named.items():
        started = [one for one in reachable if one.startswith(name) and one not in places.values()]
        is_graphical = function in _DRAWING and name in GRAPHICAL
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
