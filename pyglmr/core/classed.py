"""Single values that keep R's attributes: through arithmetic too, for a number."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Self

CLASSED: dict[str, type[Classed]] = {}


def _keep_attributes(operator: Callable[..., Any]) -> Any:
    def method(self: Attributed, *others: Any) -> Any:
        result = operator(self, *others)
        return type(self)(result, self.attrs) if type(result) is float else result

    return method


class Attributed(float):
    attrs: dict[str, Any]

    def __new__(cls, value: float, attrs: dict[str, Any] | None = None) -> Self:
        number = super().__new__(cls, value)
        number.attrs = attrs or {}
        return number

    __add__ = _keep_attributes(float.__add__)
    __radd__ = _keep_attributes(float.__radd__)
    __sub__ = _keep_attributes(float.__sub__)
    __rsub__ = _keep_attributes(float.__rsub__)
    __mul__ = _keep_attributes(float.__mul__)
    __rmul__ = _keep_attributes(float.__rmul__)
    __truediv__ = _keep_attributes(float.__truediv__)
    __rtruediv__ = _keep_attributes(float.__rtruediv__)
    __pow__ = _keep_attributes(float.__pow__)
    __neg__ = _keep_attributes(float.__neg__)
    __abs__ = _keep_attributes(float.__abs__)


class NamedNumber(Attributed):
    """A named vector of one number, such as a test's statistic. Its name is `attrs["names"]`."""


class FormalClass(str):
    """The name of an S4 class, whose package is `attrs["package"]`."""

    attrs: dict[str, Any]


class Classed(Attributed):
    """A number of a class, such as a log-likelihood, which `attrs["class"]` repeats."""

    r_class: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        CLASSED[cls.r_class[0]] = cls
