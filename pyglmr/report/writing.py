"""The report of one script, or the dossier of a project."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyglmr.parity.cases import Case
from pyglmr.parity.files.view import path_from
from pyglmr.parity.outcomes import Comparison, Verdict
from pyglmr.parity.pairing import twin_source
from pyglmr.report import pieces, trail
from pyglmr.report.cards import Card, Painter
from pyglmr.report.chapters import Chapter, NotRun, Project, drop_repeats
from pyglmr.report.first_page import write_first_page
from pyglmr.report.layout import arrange_items, front_matter_text, paint_items
from pyglmr.report.origins import Origin
from pyglmr.report.overview import write_overview
from pyglmr.report.quarto import render
from pyglmr.report.tree import Block, Document, Heading, Node, Script, node
from pyglmr.report.words import Words
from pyglmr.report.words import words as words_in

# How many lines of one output are shown: a page cannot fold them.
MOST_LINES = {".html": 2000, ".pdf": 160, ".docx": 160}
# A line that does more than import a module.
_STATEMENT = re.compile(r"^(?!import [^;\n]*$|from [^;\n]*$)[^#\s]", re.M)


def write_report(
    comparison: Comparison, path: Path, language: str = "fr", command: Sequence[str] = ()
) -> None:
    """Write the report of a comparison to an .html, .pdf or .docx file.

    `command` is the command line that asked for it, which the report records.
    """
    render(case_document(comparison, path.suffix.lower(), language, command), path)


def write_dossier(
    folder: Path,
    results: Sequence[tuple[Case, Comparison | str]],
    path: Path,
    language: str = "fr",
    command: Sequence[str] = (),
) -> None:
    """Write one report for all the cases of a folder.

    Each case comes with its comparison, or with the message of the error that stopped it.
    """
    render(dossier_document(folder, results, path.suffix.lower(), language, command), path)


def case_document(
    comparison: Comparison, suffix: str, language: str, command: Sequence[str] = ()
) -> Document:
    words, case, now = words_in(language), comparison.case, _now()
    chapter, blocks = _lay_out(comparison, case.script.name, "", suffix, words)
    project = Project([chapter], words)
    body = [*_write_audit(project, case.folder, command, now), Heading(words("results"))]
    body += [node("toggle", words("only_differences")), Script(blocks, case.folder, level=3)]
    opening = [*write_first_page(project), node("break")]
    return Document(*_name_case(comparison, words), language, opening, body)


def tutorial_document(
    comparison: Comparison,
    suffix: str,
    language: str,
    port: tuple[str, Comparison] | None = None,
    appendix: Sequence[Block] = (),
) -> Document:
    """A report that is there to be read, and not signed: the notebook's own text comes first.

    `port` names another Python version of the same script, which gets a column of its own.
    """
    words, case = words_in(language), comparison.case
    chapter, blocks = _lay_out(comparison, case.script.name, "", suffix, words, port)
    project = Project([chapter], words)
    body = [node("toggle", words("only_differences")), Script(blocks, case.folder), *appendix]
    body += [*write_overview(project), *trail.write_method(project)]
    body += [*trail.write_environment(project), *trail.write_files(project, case.folder)]
    return Document(*_name_case(comparison, words), language, write_first_page(project), body)


def dossier_document(
    folder: Path,
    results: Sequence[tuple[Case, Comparison | str]],
    suffix: str,
    language: str,
    command: Sequence[str] = (),
) -> Document:
    words, now = words_in(language), _now()
    parts: list[Chapter | NotRun] = []
    details: list[Block] = [node("toggle", words("only_differences"))]
    for position, (case, result) in enumerate(results):
        name, key = path_from(folder.absolute(), case.script.absolute()), f"case{position}"
        details += [Heading(words("results_of", script=name)), node("anchor", name=key)]
        if isinstance(result, str):
            parts.append(stopped := NotRun(case, name, words, key, result))
            details.append(_explain_stop(stopped))
        else:
            chapter, blocks = _lay_out(result, name, key, suffix, words)
            parts.append(chapter)
            details.append(Script(blocks, case.folder, level=3))
    project, scripts = Project(parts, words), words.count(len(parts), "script")
    return Document(
        words("dossier_title"),
        words(
            "dossier_subtitle", folder=folder.resolve().name, scripts=scripts, date=words.date(now)
        ),
        language,
        [*write_first_page(project), node("break")],
        [*_write_audit(project, folder, command, now), *details],
    )


def _now() -> datetime.datetime:
    return datetime.datetime.now().astimezone()


def _name_case(comparison: Comparison, words: Words) -> tuple[str, str]:
    """The title and the subtitle."""
    usual = words("subtitle", script=comparison.case.script.name, date=words.date(_now()))
    title, subtitle = (front_matter_text(comparison, key) for key in ("title", "subtitle"))
    return title or words("title"), subtitle or usual


def _write_audit(
    project: Project, root: Path, command: Sequence[str], now: datetime.datetime
) -> Iterator[Block]:
    yield from write_overview(project)
    yield from trail.write_method(project)
    yield from trail.write_environment(project)
    yield from trail.write_commands(project, command, now)
    yield from trail.write_files(project, root)
    yield from trail.write_signatures(project)
    yield node("break")


def _lay_out(
    comparison: Comparison,
    name: str,
    key: str,
    suffix: str,
    words: Words,
    port: tuple[str, Comparison] | None = None,
) -> tuple[Chapter, list[Block]]:
    comparison = drop_repeats(comparison)
    items = arrange_items(comparison, port[1] if port else None)
    shown = (id(one) for item in items if isinstance(item, Card) for one in item.outcomes)
    chapter = Chapter(comparison, name, words, key, frozenset(shown))
    painter = Painter(chapter, MOST_LINES.get(suffix, 0), port[0] if port else None)
    return chapter, [*paint_items(items, painter), *_list_unpaired(chapter)]


def _list_unpaired(chapter: Chapter) -> Iterator[Node]:
    """Python that has no card of its own, and on which any result may depend."""
    comparison = chapter.comparison
    if comparison.is_port:
        title = chapter.words("whole_port", name=comparison.case.twin_path.name)
        yield pieces.listing(title, comparison.twin_source.strip("\n"), "Python")
    for path in chapter.origins.translations:
        name = path_from(comparison.case.folder, path.absolute())
        made = chapter.words(f"origins.{chapter.origins.modules[path].name}")
        title = chapter.words("module", name=name, origin=made)
        yield pieces.listing(title, twin_source(path).strip("\n"), "Python")
    paired = {outcome.cell for outcome in comparison.outcomes}
    for cell, origin in chapter.origins.cells.items():
        if origin is Origin.BY_HAND and cell not in paired and _STATEMENT.search(cell.code):
            title = chapter.words("unpaired", line=cell.line)
            yield pieces.listing(title, cell.code.strip("\n"), "Python")


def _explain_stop(stopped: NotRun) -> Node:
    words = stopped.words
    return node(
        "card",
        node("header", pieces.badge(Verdict.R_FAILS, words("overview.not_run"))),
        node("note", stopped.sentence),
        node("note", words("not_run.message"), node("mono", stopped.message)),
        style=pieces.style(Verdict.R_FAILS),
    )
