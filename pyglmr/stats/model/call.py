"""The call that made a model: what to print after `Call:`, and what `update` starts from."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from inspect import signature
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from pyglmr.core.argument_types import FrameLike, ListLike, VectorLike
from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import find_mirror
from pyglmr.core.result import Result, lines
from pyglmr.fitting.families import Family
from pyglmr.formula.data import Table
from pyglmr.formula.model_frame import NaActionLike
from pyglmr.formula.notation import Formula, home_of
from pyglmr.formula.scope import Scope
from pyglmr.syntax import Argument, Call, Constant, Node, Symbol, deparse_lines, quoted

if TYPE_CHECKING:
    import dask.dataframe as dd

# A family, its name, or the function that makes it.
FamilyLike: TypeAlias = Family | str | Callable[..., Family]
# A Dask frame is for `glm` and `predict` only.
DataLike: TypeAlias = "FrameLike | dd.DataFrame | None"


@dataclass(frozen=True, kw_only=True, eq=False)
class Specification:
    """The arguments of a model function. Each function's subclass adds its own, and `fit`."""

    # R's name for the function.
    function: ClassVar[str]

    formula: Formula
    data: DataLike = None
    # These five take values, or R code in a string.
    weights: VectorLike = None
    subset: VectorLike = None
    offset: VectorLike = None
    etastart: VectorLike = None
    mustart: VectorLike = None
    na_action: NaActionLike = None
    contrasts: ListLike | None = None
    start: VectorLike = None
    control: ListLike | None = None
    epsilon: float | None = None
    maxit: int | None = None
    trace: bool | None = None
    method: str = "glm.fit"
    singular_ok: bool = True
    # Whether to keep the model frame, the design and the response among the fields.
    model: bool = True
    x: bool = False
    y: bool | None = True

    def fit(self, call: ModelCall, scope: Scope) -> Any:
        """The fitted model. `call` holds this specification, and becomes the model's own."""
        raise NotImplementedError

    @classmethod
    @cache
    def list_defaults(cls) -> dict[str, Any]:
        return {one.name: one.default for one in fields(cls)}

    @classmethod
    @cache
    def list_parameters(cls) -> tuple[str, ...]:
        """The parameters of the model function, in order."""
        mirror = find_mirror(cls.function)
        return tuple(signature(mirror.function).parameters if mirror else cls.list_defaults())


def fit_specification(spec: Specification) -> Any:
    """Fit what the user has just asked for, noting the code that they wrote."""
    parameters, defaults = spec.list_parameters(), spec.list_defaults()
    given, unset = [], {}
    for name in parameters:
        value, default = getattr(spec, name), defaults[name]
        if value is None:
            if default is not None:
                unset[name] = default
        elif not (isinstance(default, bool | str) and value == default):
            given.append(name)
    scope = Scope(home=home_of(spec.formula))
    if unset or spec.formula.home is not None:
        spec = replace(spec, formula=spec.formula.without_home(), **unset)
    return spec.fit(ModelCall(spec, tuple(given), CallSite(*parameters), {}, scope.used), scope)


def recorded_site(sources: Mapping[str, str]) -> CallSite:
    """A call site whose arguments were written as `sources` says."""
    site = CallSite()
    site.arguments = dict(sources)
    return site


@dataclass(frozen=True, repr=False, eq=False)
class ModelCall(Result):
    spec: Specification
    # The names of the arguments that were given, in the order in which R shows them.
    given: tuple[str, ...]
    site: CallSite
    # Where `update` gave an argument anew.
    later_sites: dict[str, CallSite] = field(default_factory=dict)
    # The caller's variables that the formula read.
    remembered: dict[str, Any] = field(default_factory=dict)
    # For a refit: the data as they were, whatever the caller has done to them since.
    table: Table | None = None

    r_class = ("call",)

    @property
    def function(self) -> str:
        return self.spec.function

    @property
    def formula(self) -> Formula:
        return self.spec.formula

    @property
    def arguments(self) -> Mapping[str, Any]:
        """The arguments that were given, by name. To read one of them, use `spec`."""
        return {name: getattr(self.spec, name) for name in self.given}

    def with_arguments(self, **changes: Any) -> ModelCall:
        """The call with these arguments changed, added at its end, or removed by None."""
        defaults = self.spec.list_defaults()
        values = {name: defaults[name] if new is None else new for name, new in changes.items()}
        names = dict.fromkeys((*self.given, *changes))
        given = tuple(name for name in names if changes.get(name, name) is not None)
        return replace(self, spec=replace(self.spec, **values), given=given)

    def fit(self, scope: Scope) -> Any:
        """The model, which remembers the variables that its formula reads from `scope`."""
        return self.spec.fit(replace(self, remembered=scope.used), scope)

    def source(self, name: str) -> str | None:
        """The caller's code for an argument, if it can be found."""
        return self.later_sites.get(name, self.site).arguments.get(name)

    def tree(self, as_r: bool = False) -> Call:
        shown = [Argument(self._echo(name, as_r), name.replace("_", ".")) for name in self.given]
        return Call(Symbol(self.function), tuple(shown))

    def as_r(self) -> list[str]:
        """Its lines, with the R code that a string stands for out of its quotes."""
        return deparse_lines(self.tree(as_r=True), 60)

    def _echo(self, name: str, as_r: bool) -> Node:
        value, source = getattr(self.spec, name), self.source(name)
        if as_r and isinstance(value, str) and name != "method":
            return Constant(value, value)
        if isinstance(value, Formula):
            return value.tree
        if isinstance(value, str) and not (source or "").isidentifier():
            return Constant(value, quoted(value))
        if as_r and source and isinstance(value, Family):
            source = re.sub(r" *= *", " = ", source.removeprefix("r."))
        if source is None and isinstance(value, Family):
            source = f'{value.family}(link = "{value.link}")'
        if source is None:
            source = repr(value) if isinstance(value, int | float) else name
        return Constant(None, source)


@lines.register
def _call_lines(value: ModelCall) -> list[str]:
    return deparse_lines(value.tree(), 60)
