"""`pyglmr upgrade`: convert the pickles of version 0.1, which name its inner classes.

No other code knows that version's modules. Reading a file builds only the values listed here:
whatever else it names is neither imported nor called.
"""

from __future__ import annotations

import io
import pickle
import pkgutil
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NoReturn
from zoneinfo import ZoneInfo

from pyglmr.core import index
from pyglmr.core.attributes import _Sealed
from pyglmr.core.caller import CallSite
from pyglmr.core.classed import NamedNumber
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.nested import NestedFrame
from pyglmr.core.safe_writes import replace_atomically
from pyglmr.core.single import Single
from pyglmr.core.vector import Integer, OwnContrasts, Vector
from pyglmr.fitting.likelihood import Census
from pyglmr.fitting.links import Link, make_link, power
from pyglmr.formula.notation import Formula
from pyglmr.formula.terms import expand
from pyglmr.printing.style import RFrame
from pyglmr.stats.model.state import save_frame, save_irls, save_layout
from pyglmr.stats.pickles import Stored, load_family, load_model, restore
from pyglmr.syntax import tree

# What numpy, pandas and polars build their values with, by module.
_DATA = {
    "builtins": "bytearray bytes complex frozenset range set slice",
    "_codecs": "encode",
    "collections": "OrderedDict",
    "datetime": "date datetime time timedelta timezone",
    "decimal": "Decimal",
    "numpy": "dtype ndarray",
    "numpy._core.multiarray": "_reconstruct scalar",
    "numpy._core.numeric": "_frombuffer",
    "pandas": """ArrowDtype BooleanDtype Categorical CategoricalDtype CategoricalIndex DataFrame
        DatetimeIndex DatetimeTZDtype Float32Dtype Float64Dtype Index Int8Dtype Int16Dtype
        Int32Dtype Int64Dtype Interval IntervalDtype IntervalIndex MultiIndex NA PeriodDtype
        PeriodIndex RangeIndex Series StringDtype TimedeltaIndex UInt8Dtype UInt16Dtype
        UInt32Dtype UInt64Dtype""",
    "pandas._libs.arrays": "__pyx_unpickle_NDArrayBacked",
    "pandas._libs.internals": "_unpickle_block",
    "pandas._libs.interval": "__pyx_unpickle_IntervalMixin",
    "pandas._libs.tslibs.nattype": "_nat_unpickle",
    "pandas._libs.tslibs.offsets": """BusinessDay Day Hour Minute MonthBegin MonthEnd QuarterBegin
        QuarterEnd Second Week YearBegin YearEnd""",
    "pandas._libs.tslibs.timedeltas": "_timedelta_unpickle",
    "pandas._libs.tslibs.timestamps": "_unpickle_timestamp",
    "pandas.arrays": """ArrowExtensionArray ArrowStringArray BooleanArray DatetimeArray
        FloatingArray IntegerArray IntervalArray PeriodArray StringArray TimedeltaArray""",
    "pandas.core.indexes.base": "_new_Index",
    "pandas.core.indexes.datetimes": "_new_DatetimeIndex",
    "pandas.core.indexes.interval": "_new_IntervalIndex",
    "pandas.core.internals.managers": "BlockManager SingleBlockManager",
    "polars.dataframe.frame": "DataFrame",
    "polars.series.series": "Series",
    "pyarrow.lib": "_restore_array chunked_array py_buffer timestamp type_for_alias",
    "zoneinfo": "ZoneInfo",
}
# The fields that a model of version 0.1 computed once and kept. They are computed again.
_CACHED = frozenset(
    """column_names aliased coefficients dispersion std_errors log_likelihood fitted_values
    residuals y qr infinite linear_predictors weights prior_weights""".split()  # noqa: SIM905
)


def _refuse(name: str) -> NoReturn:
    raise PyglmrError(
        f"it holds {name}, which is no part of a model fitted in memory: with pyglmr 0.1, pickle "
        "the model alone, or else fit it again"
    )


class _Record:
    """An object of version 0.1: its attributes, without its behaviour."""

    # A frozen class with slots pickles its values as a list, in this order.
    order: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, list):
            state = dict(zip(self.order, state, strict=False))
        elif isinstance(state, tuple):
            state = state[1]
        vars(self).update(state)

    def __reduce__(self) -> tuple[Any, ...]:
        _refuse(f"a lone {type(self).__name__}")


def _define_record(name: str, *order: str, **attributes: Any) -> type:
    return type(name, (_Record,), {"order": order, **attributes})


class _OldModel(_Record):
    r_class: ClassVar[str]

    def __reduce__(self) -> tuple[Any, ...]:
        old: Any = self
        call = old.call
        sites = {name: call.later_sites.get(name, call.site) for name in call.arguments}
        sources = {name: site.arguments.get(name) for name, site in sites.items()}
        own = ("r_likelihood", "theta", "se_theta", "twologlik", "th_warn")
        fields = own if self.r_class == "negbin" else own[:1]
        known = {"call", "frame", "layout", "problem", "outcome", "census", "settings", *fields}
        state = {
            "function": call.function,
            "class": self.r_class,
            "arguments": call.arguments,
            "sources": {name: code for name, code in sources.items() if code},
            "variables": {
                name: value.as_function() if isinstance(value, _ForeignName) else value
                for name, value in call.remembered.items()
            },
            "frame": save_frame(old.frame),
            "layout": save_layout(old.layout),
            "irls": save_irls(old, in_memory=True),
            "fields": {name: getattr(old, name) for name in fields},
            "attributes": {k: v for k, v in vars(self).items() if k not in known | _CACHED},
        }
        # Through a real model, which leaves out the columns that it did not use.
        return load_model(state).__reduce__()


@dataclass(frozen=True)
class _ForeignName:
    """A name that is not known here. It is accepted only as a function that a formula calls."""

    module: str
    name: str

    def __call__(self, *_: object) -> NoReturn:
        self.__reduce__()

    def __reduce__(self) -> NoReturn:
        _refuse(f"{self.module}.{self.name}")

    def as_function(self) -> _FunctionName:
        return _FunctionName(f"{self.module}:{self.name}")


@dataclass(frozen=True)
class _FunctionName:
    """The user's own function, which is looked up when the new pickle is read, as it was before."""

    path: str

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (self.path,)


def _make_family(function: str, link: Link, *options: Any, dispersed: bool | None = None) -> Any:
    names = ["variance" if function == "quasi" else "theta"]
    if dispersed is None:
        dispersed = function not in ("binomial", "poisson")
    state = {"function": function, "link": link, "options": dict(zip(names, options, strict=False))}
    return load_family(state | {"dispersed": dispersed})


class _FamilyFunction(Stored):
    """Called, it rebuilds a family. Left as it is, it is the `r.binomial` of a call."""

    def __call__(self, *arguments: Any) -> Any:
        return _make_family(self.state, *arguments)


def _find_zone_method(owner: object, name: str) -> Callable[..., Any]:
    """A time zone is pickled through `getattr`, which must give nothing else."""
    if owner is not ZoneInfo or name != "_unpickle":
        _refuse(f"the method {name}")
    return lambda key, _: ZoneInfo(key)


class _OldConstant:
    """Pickle fills in the fields that a constant had then. The others keep their defaults."""

    def __new__(cls) -> Any:
        return tree.Constant(None, "")


_FAMILIES = ("gaussian", "binomial", "poisson", "Gamma", "inverse_gaussian", "quasi")
_NODES = ("Argument", "Call", "Function", "Span", "Symbol")
_OLD_NAMES: dict[str, Any] = {
    "builtins.getattr": _find_zone_method,
    "scipy.sparse._csr.csr_array": _define_record("sparse matrix"),
    "pyglmr.core.caller.CallSite": CallSite,
    "pyglmr.core.classed.NamedNumber": NamedNumber,
    "pyglmr.core.departures.Departure": _define_record("Departure", "name"),
    "pyglmr.core.lists.List": List,
    "pyglmr.core.nested.NestedFrame": NestedFrame,
    "pyglmr.core.single.Single": Single,
    "pyglmr.core.values._Sealed": _Sealed,
    "pyglmr.core.vector.Chosen": OwnContrasts,
    "pyglmr.core.vector.Integer": Integer,
    "pyglmr.core.vector.Vector": Vector,
    "pyglmr.printing.style.RFrame": RFrame,
    **{f"pyglmr.syntax.tree.{name}": getattr(tree, name) for name in _NODES},
    "pyglmr.syntax.tree.Constant": _OldConstant,
    "pyglmr.formula.coding.Coding": _define_record("Coding"),
    "pyglmr.formula.columns.Layout": _define_record("Layout"),
    "pyglmr.formula.columns.Part": _define_record("Part"),
    "pyglmr.formula.design.Cells": _define_record("Cells"),
    "pyglmr.formula.design.Design": _define_record("Design"),
    "pyglmr.formula.evaluation.Learned": _define_record(
        "Learned", kinds={}, anchors={}, examples={}
    ),
    "pyglmr.formula.expansion._expanded": expand,
    "pyglmr.formula.frame.ModelFrame": _define_record("ModelFrame"),
    "pyglmr.formula.notation.Formula": Formula,
    "pyglmr.formula.table.Table": _define_record("Table"),
    "pyglmr.formula.variables.Variable": _define_record("Variable"),
    "pyglmr.models.call.ModelCall": _define_record("ModelCall"),
    "pyglmr.models.decomposition.Qr": _define_record("Qr"),
    "pyglmr.models.engine.information._Split": _define_record("Design"),
    "pyglmr.models.engine.irls.Control": _define_record(
        "Control", "epsilon", "maxit", "trace", "rank_tolerance", "floor", "descend"
    ),
    "pyglmr.models.engine.irls.Fit": _define_record(
        "Fit", cholesky=property(lambda fit: fit.factor)
    ),
    "pyglmr.models.engine.problem.Block": _define_record("Block"),
    "pyglmr.models.engine.problem.Point": _define_record("Point"),
    "pyglmr.models.engine.safeguards.Outcome": _define_record("Outcome"),
    "pyglmr.models.engine.solve.Factor": _define_record("Factor"),
    **{
        f"pyglmr.models.families.{name}": _FamilyFunction("function", name)
        for name in (*_FAMILIES, "quasibinomial", "quasipoisson")
    },
    "pyglmr.models.families._negative_binomial": partial(_make_family, "negative_binomial"),
    "pyglmr.models.negbin._estimated_family": partial(
        _make_family, "negative_binomial", dispersed=False
    ),
    "pyglmr.models.likelihood.Census": Census,
    "pyglmr.models.links.make_link": make_link,
    "pyglmr.models.links.power": power,
    "pyglmr.models.model.Glm": type("Glm", (_OldModel,), {"r_class": "glm"}),
    "pyglmr.models.model.Lm": type("Lm", (_OldModel,), {"r_class": "lm"}),
    "pyglmr.models.negbin.NegativeBinomial": type("NegBin", (_OldModel,), {"r_class": "negbin"}),
}


class _AlreadyCurrent(Exception):
    """The pickle names `restore`, which version 0.1 did not have."""


class _OldUnpickler(pickle.Unpickler):
    has_model = False

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (restore.__module__, restore.__name__):
            raise _AlreadyCurrent
        # Protocols before the third write the names that Python 2 had.
        if module == "__builtin__":
            module, name = "builtins", name.replace("xrange", "range")
        if name in _DATA.get(module, "").split():
            return super().find_class(module, name)
        if (known := _OLD_NAMES.get(f"{module}.{name}")) is not None:
            self.has_model |= isinstance(known, type) and issubclass(known, _OldModel)
            return known
        if module.startswith("pyglmr.") and name.islower() and name in index.public_names():
            return Stored("function", name)
        if name[:1].isupper():
            _refuse(f"{module}.{name}")
        return _ForeignName(module, name)


def convert_pickle(old: bytes) -> bytes | None:
    """The same models, alone or in lists and dictionaries, in today's format; None if they are."""
    reader = _OldUnpickler(file := io.BytesIO(old))
    try:
        content = reader.load()
        if not reader.has_model:
            raise PyglmrError("it holds no model of pyglmr 0.1")
        if file.read(1):
            raise PyglmrError("more follows the first object: pickle each model in its own file")
        return pickle.dumps(content)
    except _AlreadyCurrent:
        return None
    except PyglmrError:
        raise
    except Exception as error:
        # A damaged pickle may raise nearly anything.
        raise PyglmrError(f"it is not a whole, uncompressed pickle of a model ({error})") from error


def upgrade_pickle(path: Path) -> Path | None:
    """Convert a file, and give the path of the original; None if there was nothing to do."""
    try:
        new = convert_pickle(path.read_bytes())
    except PyglmrError as error:
        raise PyglmrError(f"cannot upgrade '{path}': {error}") from error
    if new is None:
        return None
    original = path.with_name(f"{path.name}.orig")
    if original.exists() and original.read_bytes() != path.read_bytes():
        raise PyglmrError(f"cannot upgrade '{path}': move '{original}', where the original goes")
    with replace_atomically(original) as draft:
        shutil.copy2(path, draft)
    with replace_atomically(path) as draft:
        draft.write_bytes(new)
    return original
