"""Generic functions. A method lives with its class, and is imported when it is first needed.

A method is registered for a Python class, or by a string for one of R's classes that a pandas value
is marked with: `@lines.register("anova")`. A value's marks are tried before its Python class.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import cache, partial, singledispatch, update_wrapper
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from pyglmr.core import index
from pyglmr.core.attributes import marked_classes

P = ParamSpec("P")
R = TypeVar("R", covariant=True)
F = TypeVar("F", bound=Callable[..., Any])
Method = Callable[..., Any]


class Generic(Protocol[P, R]):
    """What `functools.singledispatch` gives, and R classes, and a first argument by name."""

    __name__: str
    registry: Mapping[type | str, Method]

    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R: ...

    @overload
    def register(self, cls: type | str) -> Callable[[F], F]: ...
    @overload
    def register(self, cls: F) -> F: ...
    @overload
    def register(self, cls: type | str, method: F) -> F: ...

    def dispatch(self, cls: type) -> Method: ...

    def find_method(self, value: object) -> Method: ...


GENERICS: list[Generic[..., Any]] = []


def method_key(generic_name: str, cls: type | str) -> str:
    """A method's key in the index. As in R, it is `summary.Glm`."""
    return f"{generic_name}.{cls if isinstance(cls, str) else cls.__name__}"


def generic(default: Callable[P, R]) -> Generic[P, R]:
    """Make a function choose its method by the class of its first argument."""
    methods = singledispatch(default)
    by_r_class: dict[str, Method] = {}
    first = default.__code__.co_varnames[0]

    def register(cls: Any, method: Method | None = None) -> Any:
        if not isinstance(cls, str):
            return methods.register(cls, method)
        if method is None:
            return partial(register, cls)
        by_r_class[cls] = method
        return method

    @cache
    def load_methods(cls: type | str) -> None:
        for base in (cls,) if isinstance(cls, str) else cls.__mro__:
            index.load(index.METHOD, method_key(default.__name__, base))

    def dispatch(cls: type) -> Method:
        load_methods(cls)
        return methods.dispatch(cls)

    def find_method(value: object) -> Method:
        # A handle of the bridge has R's own method for every generic.
        if find_r_method := getattr(type(value), "find_r_method", None):
            return find_r_method(default.__name__)
        for r_class in marked_classes(value):
            load_methods(r_class)
            if r_class in by_r_class:
                return by_r_class[r_class]
        return dispatch(value.__class__)

    def call(*arguments: Any, **options: Any) -> Any:
        if not arguments and first in options:
            arguments = (options.pop(first),)
        return (find_method(arguments[0]) if arguments else default)(*arguments, **options)

    update_wrapper(call, default)
    registry: ChainMap[Any, Method] = ChainMap(by_r_class, cast("Any", methods.registry))
    vars(call).update(
        register=register, registry=registry, dispatch=dispatch, find_method=find_method
    )
    GENERICS.append(result := cast("Generic[P, R]", call))
    return result
