"""Whether the Python was generated or written by hand."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.migrate.migration import Form, Migration, migrate
from pyglmr.parity.cases import Case
from pyglmr.parity.outcomes import Comparison
from pyglmr.parity.pairing import pair_cells, twin_source
from pyglmr.report.imports import find_imports
from pyglmr.twin.documents import extract_python, is_document
from pyglmr.twin.format import Cell, read_twin
from pyglmr.twin.set_up import read_options


class Origin(Enum):
    GENERATED = auto()
    BY_HAND = auto()
    # The script cannot be migrated here, so there is nothing to tell by.
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Origins:
    # Of each cell that holds code, and of each module of the user's that the Python imports.
    cells: dict[Cell, Origin]
    modules: dict[Path, Origin]
    # The modules that stand for a sourced R script.
    translations: list[Path] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Code:
    # The positions of the R statements that it stands for.
    span: range
    # Without comments, and in one layout.
    text: str


def find_origins(comparison: Comparison) -> Origins:
    """Code is generated if `migrate` writes the same for the same R statements today."""
    case = comparison.case
    imported = filter(None, find_imports(comparison).values())
    modules = dict.fromkeys(imported, Origin.BY_HAND)
    if comparison.is_port:
        return Origins(
            {one.cell: Origin.BY_HAND for one in comparison.outcomes if one.cell}, modules
        )
    cells = _read_cells(comparison.twin_source, case)
    if comparison.in_memory:
        return Origins(dict.fromkeys(cells, Origin.GENERATED), modules)
    try:
        migration = _migrate_again(comparison, [one.span for one in cells.values()], bool(modules))
        code = migration.code
        if is_document(case.twin_path):
            code = extract_python(code, case.twin_path.name)
        own = set(_read_cells(code, case).values())
        translations = _judge_translations(migration, case, modules)
    except (PyglmrError, Unsupported):
        return Origins(dict.fromkeys(cells, Origin.UNKNOWN), dict.fromkeys(modules, Origin.UNKNOWN))
    origins = {cell: _judge(held in own) for cell, held in cells.items()}
    return Origins(origins, modules | translations, list(translations))


def _judge(is_same: bool) -> Origin:
    return Origin.GENERATED if is_same else Origin.BY_HAND


def _migrate_again(comparison: Comparison, spans: list[range], has_modules: bool) -> Migration:
    """The script's translation, cut as the twin is and under the options that it was given."""
    case, set_up = comparison.case, read_twin(comparison.twin_source).cells[0].code
    return migrate(
        case.script,
        strict_r="r.options(strict_r=True)" in set_up,
        sample_kind=comparison.recording.sample_kind,
        maps=dict(case.maps),
        bridge="bridge" in read_options(set_up) or "r.use_r(" in set_up,
        form=Form(
            is_document=is_document(case.twin_path),
            home=case.twin_path.parent if has_modules else None,
            kept=list(filter(None, spans)),
        ),
    )


def _judge_translations(
    migration: Migration, case: Case, modules: dict[Path, Origin]
) -> dict[Path, Origin]:
    found = {}
    for shared in migration.modules:
        if (path := case.twin_path.parent / shared.module) in modules:
            form = Form(is_module=True, folder=case.script.parent)
            own = migrate(shared.path, maps=dict(case.maps), form=form).code
            found[path] = _judge(_normalise(own) == _normalise(twin_source(path)))
    return found


def _read_cells(source: str, case: Case) -> dict[Cell, _Code]:
    return {
        cell: _Code(range(span.start, span.stop), text)
        for cell, span in pair_cells(case, read_twin(source))
        if cell and (text := _normalise(cell.code))
    }


def _normalise(code: str) -> str:
    try:
        return ast.unparse(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError):
        return code
