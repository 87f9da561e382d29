"""What a formula must learn from all partitions before any of them can become columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

import dask.dataframe as dd
import numpy as np
import pandas as pd

from pyglmr.base.vectors.keys import first_appearances, identities
from pyglmr.core.conditions import PyglmrError, Unsupported, collect_warnings, warn
from pyglmr.core.values import unpack
from pyglmr.core.vector import Mask
from pyglmr.fitting.families import Family
from pyglmr.fitting.partitions import Partitions, Recipe, compute_on_partitions
from pyglmr.fitting.response import build_block
from pyglmr.formula.columns import MOST_COLUMNS, Layout, layout
from pyglmr.formula.data import Table
from pyglmr.formula.design import Design
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.learning import Learned, Operands, is_rowwise, makes_levels
from pyglmr.formula.model_frame import ModelFrame, whole_frame
from pyglmr.formula.notation import symbols
from pyglmr.formula.predictor import Predictor
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand
from pyglmr.stats.model.call import ModelCall
from pyglmr.stats.model.classes import Model
from pyglmr.syntax import Call, Node, deparse, parse_expression, walk


class _Findings(NamedTuple):
    rows: int
    omitted: int
    used_levels: dict[int, set[str]]
    warnings: list[str]
    first_row: pd.DataFrame


def survey_partitions(
    call: ModelCall, scope: Scope, family: Family, extras: dict[str, Any]
) -> tuple[ModelFrame, Layout, Partitions]:
    """A frame of a few rows that has the whole data's levels, the layout, and the problem."""
    spec = call.spec
    data: Any = spec.data
    terms = expand(call.formula, list(data.columns))
    nodes = [*terms.variables, *_argument_nodes(extras | {"subset": spec.subset})]
    _require_names(nodes, data, scope)
    data = _with_known_categories(data[_columns_of(nodes, data)])
    learned = _learn(nodes, data, scope)
    # `_argument_nodes` has refused any `subset` that is not code.
    subset = spec.subset if isinstance(spec.subset, str) else None
    na_action = spec.na_action
    recipe = Recipe(terms, extras, subset, na_action, scope.used, learned, family)
    partitions = data.to_delayed()
    witnesses = pd.concat(compute_on_partitions(_pick_witnesses, partitions, recipe, nodes))
    recipe = replace(recipe, witnesses=_pick_witnesses(witnesses, recipe, nodes))
    findings = compute_on_partitions(_survey_partition, partitions, recipe)
    filled = [index for index, found in enumerate(findings) if found.rows]
    if not filled:
        raise PyglmrError("0 (non-NA) cases: no partition has a complete row")
    for warning in dict.fromkeys(text for found in findings for text in found.warnings):
        warn(warning)
    frame = _build_prototype(recipe, findings, findings[filled[0]].first_row)
    columns = layout(frame, spec.contrasts)
    levels = {i: held.vector.levels for i, held in frame.factors.items()}
    recipe = replace(recipe, levels=levels, layout=columns)
    return frame, columns, Partitions(recipe, [partitions[i] for i in filled], recipe.block(frame))


def narrow_data(model: Model) -> dd.DataFrame:
    """The partitions that a fit reads. The caller's own frame has other columns in its graph."""
    problem = model.problem
    assert isinstance(problem, Partitions)
    assert problem.recipe.witnesses is not None
    return dd.from_delayed(problem.partitions, meta=problem.recipe.witnesses[:0], verify_meta=False)


def _argument_nodes(arguments: dict[str, Any]) -> Iterator[Node]:
    for name, value in arguments.items():
        if isinstance(value, str):
            yield parse_expression(value)
        elif value is not None:
            raise PyglmrError(
                f"on a Dask frame, '{name}' is R code in a string, such as {name}=\"w\""
            )


def _require_names(nodes: list[Node], data: Any, scope: Scope) -> None:
    """Fail here on an unknown name, not on a worker. The scope notes the caller's in use."""
    evaluator = Evaluator(Table(pd.DataFrame(columns=data.columns)), scope)
    for node in nodes:
        if isinstance(node, Call) and node.name == "C":
            node = node.operands[0]
        for name in symbols(node):
            evaluator.lookup(name)


def _columns_of(nodes: list[Node], data: Any) -> list[str]:
    named = {name for node in nodes for name in symbols(node)}
    return [name for name in data.columns if name in named]


def _with_known_categories(data: Any) -> Any:
    """Partitions read from files each have their own categories; Dask joins them as they come."""
    categorical = [
        name for name, dtype in data.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)
    ]
    unknown = [name for name in categorical if not data[name].cat.known]
    if not unknown:
        return data
    found = compute_on_partitions(_categories, data[unknown].to_delayed())
    dtypes = {name: _join_dtypes(name, [own[name] for own in found]) for name in unknown}
    meta = pd.DataFrame(columns=data.columns).astype(dict(data.dtypes) | dtypes)
    return data.map_partitions(pd.DataFrame.astype, dtypes, meta=meta, enforce_metadata=False)


def _join_dtypes(name: str, dtypes: list[pd.CategoricalDtype]) -> pd.CategoricalDtype:
    """All the partitions' categories, in the one order that agrees with each partition's."""
    steps = {pair for dtype in dtypes for pair in pairwise(dtype.categories)}
    sorter = TopologicalSorter({level: () for dtype in dtypes for level in dtype.categories})
    for before, after in steps:
        sorter.add(after, before)
    with suppress(CycleError):
        levels = list(sorter.static_order())
        if steps.issuperset(pairwise(levels)):
            return pd.CategoricalDtype(levels, any(dtype.ordered for dtype in dtypes))
    raise PyglmrError(
        f"the partitions do not settle the order of the levels of '{name}': give it, with "
        f"astype({{'{name}': pd.CategoricalDtype([...])}}), or sort them as text, with "
        f"astype({{'{name}': str}})"
    )


def _categories(partition: pd.DataFrame) -> dict[str, Any]:
    return dict(partition.dtypes)


def _learn(nodes: list[Node], data: Any, scope: Scope) -> Learned:
    """Evaluate each call that needs all rows at once, fetching only the columns that it reads."""
    learned = Learned()
    for node in (part for whole in nodes for part in walk(whole)):
        if not isinstance(node, Call) or _is_row_by_row(node.name):
            continue
        columns = _columns_of([node], data)
        if not columns or node in learned.arguments or node in learned.constants:
            continue
        evaluator = Evaluator(Table(data[columns].compute()), scope)
        evaluator.value(node)
        learned.arguments |= evaluator.learned.arguments
        learned.constants |= evaluator.learned.constants
        if node not in learned.arguments and node not in learned.constants:
            raise Unsupported(
                f"{deparse(node)} cannot be computed partition by partition: "
                "add it to the frame as a column"
            )
    return learned


def _is_row_by_row(name: str | None) -> bool:
    return makes_levels(name) or is_rowwise(name) or name in ("%in%", "::")


def _makes_levels(node: Node) -> list[Call]:
    """The calls that must see the distinct values, or the range, of their whole first argument."""
    calls = (part for part in walk(node) if isinstance(part, Call))
    return [part for part in calls if makes_levels(part.name) and part.name != "C"]


def _pick_witnesses(partition: pd.DataFrame, recipe: Recipe, nodes: list[Node]) -> pd.DataFrame:
    if not len(partition):
        return partition
    evaluator, keep = recipe.evaluator(partition), np.zeros(len(partition), bool)
    for _, column in partition.select_dtypes("datetime").items():
        # One time of day makes the whole column count in seconds, and not in days.
        timed = (column.dt.normalize() < column).to_numpy()
        keep[timed.argmax()] |= timed.any()
    for node in nodes:
        calls = _makes_levels(node)
        for call in calls:
            if not _makes_levels(call.operands[0]):
                values = evaluator.value(call.operands[0])
                keep |= (
                    _extreme_rows(values) if call.name == "cut" else _distinct_rows(values, call)
                )
        if not calls and pd.api.types.is_string_dtype(values := evaluator.value(node)):
            keep |= _distinct_rows(values, node)
    return partition[keep]


def _distinct_rows(values: Any, node: Node) -> Mask:
    first = first_appearances(identities(unpack(values)))
    if first.sum() > MOST_COLUMNS:
        raise PyglmrError(
            f"'{deparse(node)}' has more than {MOST_COLUMNS} levels, the limit on columns. "
            "Is it an identifier, or numbers read as text?"
        )
    return first


def _extreme_rows(values: Any) -> Mask:
    numbers = unpack(values).floats()
    ends = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    return np.isin(np.arange(len(numbers)), [(numbers == end).argmax() for end in ends])


def _survey_partition(partition: pd.DataFrame, recipe: Recipe) -> _Findings:
    with collect_warnings() as warnings:
        frame = recipe.frame(partition) if len(partition) else None
    said = list(map(str, warnings))
    if frame is None or not len(frame.index):
        return _Findings(0, frame.omitted_count if frame else 0, {}, said, partition[:0])
    if frame.na_action == "exclude":
        raise Unsupported("na.exclude on a Dask frame: its results keep their labels without it")
    frame.require_usable()
    used = {}
    for i, held in frame.held.items():
        if (
            vector := held.take(frame.rows).vector if held.vector.levels is not None else None
        ) is not None:
            used[i] = set(vector.levels[np.unique(vector.data)])  # type: ignore[index]
    # The response is checked here, once; which level of a factor comes first does not matter yet.
    build_block(frame, Design(np.empty((0, len(frame.index)))), recipe.family, said.append)
    first = 0 if frame.rows is None else frame.rows[0]
    return _Findings(
        len(frame.index), frame.omitted_count, used, said, partition.iloc[[first]].copy()
    )


class _Witness(Predictor):
    """Evaluates with what was learned from all rows, and notes the levels and units on the way."""

    def operand(self, node: Node, function: str) -> Any:
        return Evaluator.operand(self, node, function)

    def apply(self, node: Call, name: str, function: Callable[..., Any], operands: Operands) -> Any:
        apply = Evaluator.apply if makes_levels(name) else Predictor.apply
        return apply(self, node, name, function, operands)


def _with_kinds(recipe: Recipe, witnesses: pd.DataFrame) -> Learned:
    """What predictions need, since they have no witnesses beside them."""
    evaluator = _Witness(Table(witnesses), Scope(recipe.remembered), recipe.learned, as_r=False)
    whole_frame(recipe.terms, evaluator, recipe.extras)
    return replace(recipe.learned, kinds=evaluator.learned.kinds, anchors=evaluator.learned.anchors)


def _build_prototype(recipe: Recipe, findings: list[_Findings], row: pd.DataFrame) -> ModelFrame:
    frame = recipe.frame(row)
    frame.learned = _with_kinds(recipe, pd.concat([row, recipe.witnesses]))
    frame.omitted_count = sum(found.omitted for found in findings)
    for i, held in frame.held.items():
        if (levels := held.vector.levels) is not None:
            used = reduce(set.union, (found.used_levels.get(i, set()) for found in findings))
            kept = levels if len(used) == len(levels) else levels[levels.isin(used)].rename(None)
            frame.factors[i] = held.take(frame.rows).with_levels(kept)
    return frame
