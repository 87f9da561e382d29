"""The command line. Each command imports what it needs, so that `--help` is quick."""

from __future__ import annotations

import atexit
import gc
import getpass
import json
import signal
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

import pyglmr
from pyglmr.core.streams import spell_out_on_standard_streams

if TYPE_CHECKING:
    from pyglmr.parity import Case, Comparison

T = TypeVar("T")
PARITY, DIFFERENCE, COULD_NOT_RUN = 0, 1, 2

app = typer.Typer(
    help="Move R's GLM work to Python, and prove that nothing changed.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


class SampleKind(StrEnum):
    ROUNDING = "Rounding"
    REJECTION = "Rejection"


class Language(StrEnum):
    FRENCH = "fr"
    ENGLISH = "en"


class Format(StrEnum):
    HTML = "html"
    PDF = "pdf"


class Report(StrEnum):
    SPAM = "spam"
    ADMISSIONS = "admissions"
    PIEGES = "pieges"
    PARITE = "parite"


Source = Annotated[Path, typer.Argument(help="An .R, .Rmd or .qmd file, or a folder of them.")]
Maps = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="OLD=NEW", help="Replace a path or URL's start, on both sides."),
]
Sampler = Annotated[
    SampleKind | None,
    typer.Option(case_sensitive=False, help="Rounding gives the draws of R before 3.6."),
]
Bridge = Annotated[bool, typer.Option("--bridge", help="Run in R what cannot be translated.")]
Timeout = Annotated[float | None, typer.Option(min=0.1, help="Seconds for each side: 600.")]
Lang = Annotated[Language, typer.Option(help="The language of a report's labels.")]


def _say(text: Text | Table | str, *, error: bool = False) -> None:
    """Print with no markup, and leave long lines for the terminal to wrap."""
    is_table = isinstance(text, Table)
    console = Console(stderr=error, soft_wrap=not is_table, highlight=False)
    if is_table and not console.is_terminal:
        # In a file, each row stays on one line.
        console.width = 10_000
        with console.capture() as table:
            console.print(text)
        print("\n".join(line.rstrip() for line in table.get().splitlines()))
    else:
        console.print(Text(text) if isinstance(text, str) else text)


def _version(asked: bool) -> None:
    if asked:
        print(f"pyglmr {pyglmr.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _maps(pairs: list[str] | None) -> dict[str, str]:
    # An address may hold `=`, and a local path seldom does.
    split = [pair.rpartition("=") for pair in pairs or ()]
    if stray := [new for old, _, new in split if not old]:
        raise pyglmr.PyglmrError(f"--map takes OLD=NEW, not '{stray[0]}'")
    return {old: new for old, _, new in split}


def _scripts(source: Path, **single: object) -> list[Path]:
    """The scripts that an argument names. `single` holds what a folder cannot be given."""
    from pyglmr.parity.cases import find_scripts
    from pyglmr.syntax import SCRIPT_SUFFIXES
    from pyglmr.twin.documents import is_twin_document

    if not source.is_dir():
        if is_twin_document(source):
            raise pyglmr.PyglmrError(f"'{source}' is a twin: name its R notebook before it")
        if source.exists() and source.suffix.lower() not in SCRIPT_SUFFIXES:
            raise pyglmr.PyglmrError(f"'{source}' is not an R script: expected .R, .Rmd or .qmd")
        return [source]
    if given := [name for name, value in single.items() if value]:
        raise pyglmr.PyglmrError(f"{given[0]} goes with one script, and '{source}' is a folder")
    if not (scripts := find_scripts(source)):
        raise pyglmr.PyglmrError(f"the folder '{source}' holds no .R, .Rmd or .qmd file")
    return scripts


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"cannot open file '{error.filename}': {error.strerror}"
    return str(error)


def _each(action: Callable[[T], Any], items: list[T]) -> Iterator[Any]:
    """Each item's result, or the error that stopped it: one script does not stop the rest."""
    for item in items:
        try:
            yield action(item)
        except (pyglmr.PyglmrError, pyglmr.Unsupported, OSError) as error:
            yield error


def _table(*headers: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


@app.command()
def migrate(
    source: Source,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .py, .qmd or .ipynb.")
    ] = None,
    strict_r: Annotated[bool, typer.Option("--strict-r", help="Keep R's faults too.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an existing twin.")] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Follow the R script, and keep hand edits.")
    ] = False,
    bridge: Bridge = False,
    check: Annotated[
        bool, typer.Option("--check", help="With --bridge: run both, and leave in R what differs.")
    ] = False,
    map_: Maps = None,
    sample_kind: Sampler = None,
    timeout: Timeout = None,
) -> None:
    """Translate R into a Python twin. Exits 1 on a gap, a conflict, or a check that fails."""
    from pyglmr.migrate.writing import WrittenTwin, find_parts, write_twin

    if check and not bridge:
        raise pyglmr.PyglmrError("--check leaves in R what differs, so it goes with --bridge")
    if timeout and not check:
        raise pyglmr.PyglmrError("--timeout goes with --check: without it, migrate runs nothing")
    options: dict[str, Any] = {"strict_r": strict_r, "maps": _maps(map_), "bridge": bridge}
    options["sample_kind"] = sample_kind and sample_kind.value
    modules: dict[Path, WrittenTwin] = {}
    write: Callable[..., WrittenTwin] = partial(
        write_twin, force=force, update=update, done=modules, **options
    )

    def translate(script: Path) -> Any:
        comparison = None
        if check and script.resolve() not in modules:
            from pyglmr.parity import Case, terminal
            from pyglmr.parity.checked_migration import write_checked_twin

            case = Case(script, output, options["maps"], options["sample_kind"], timeout)
            written, comparison = write_checked_twin(case, write)
        else:
            written = write(script, twin=output)
        for text in (*written.migration.gaps, *written.notes):
            _say(f"{script}: {text}")
        for piece in written.migration.in_r:
            _say(f"{script}: still in R: {piece}")
        if written.migration.gaps and not (bridge or source.is_dir()):
            _say("With --bridge, what is not migrated runs in R.")
        for module in () if source.is_dir() else written.modules:
            _say(f"Wrote {module.path}, which the twin imports: {module.summary}.")
        is_bridged = written.migration.in_r and not written.migration.gaps
        summary = written.summary + ("; the rest runs in R" if is_bridged else "")
        if comparison is None:
            return written.path, summary, written.needs_work
        if not (comparison.passed or source.is_dir()):
            _say(terminal.explain(comparison))
        return written.path, f"{summary}; {comparison.conclusion}", not comparison.passed

    scripts = _scripts(source, **{"--output": output})
    if not source.is_dir():
        twin, summary, has_gaps = translate(source)
        _say(f"Wrote {twin}: {summary}.")
        raise typer.Exit(DIFFERENCE if has_gaps else PARITY)
    # A sourced script goes last, since it may by then have been written as a module.
    scripts.sort(key=find_parts(scripts).__contains__)
    table, status = _table("Script", "Result"), PARITY
    for script, result in zip(scripts, _each(translate, scripts), strict=True):
        failed = isinstance(result, Exception)
        table.add_row(Text(str(script)), Text(_cause(result) if failed else result[1]))
        status = max(status, COULD_NOT_RUN if failed else int(result[2]))
    _say(table)
    raise typer.Exit(status)


@app.command()
def record(
    source: Source,
    keep_data: Annotated[
        bool, typer.Option("--keep-data", help="Store whole values, not fingerprints.")
    ] = False,
    map_: Maps = None,
    sample_kind: Sampler = None,
    timeout: Timeout = None,
) -> None:
    """Run a script in R, and store its results beside it."""
    from pyglmr.parity.recorder.head_start import start_recorder

    start_recorder()

    from pyglmr.parity import cases as known

    maps, kind = _maps(map_), sample_kind and sample_kind.value
    cases = [known.Case(script, None, maps, kind, timeout) for script in _scripts(source)]
    status = PARITY
    cases = known.drop_parts(cases) if source.is_dir() else cases
    results = _each(lambda case: known.record(case, keep_data=keep_data), cases)
    for case, result in zip(cases, results, strict=True):
        if isinstance(result, Exception):
            _say(f"error: {_cause(result)}", error=True)
            status = COULD_NOT_RUN
            continue
        for step in result.steps:
            if step.error is not None:
                _say(f"{case.script}:{step.line}: R fails here, as recorded: {step.error}")
        size = case.recording_path.stat().st_size / 1000
        _say(f"Wrote {case.recording_path}: {len(result.steps)} statements, {size:,.0f} kB.")
    raise typer.Exit(status)


@app.command()
def verify(
    source: Source,
    twin: Annotated[
        Path | None, typer.Argument(help="A twin or a port. By default the .py beside the script.")
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Run R, not its recording.")] = False,
    report: Annotated[Path | None, typer.Option(help="Write an .html, .pdf or .docx file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    tolerance: Annotated[
        float | None, typer.Option(help="By default 1e-8 for a twin, and 1e-4 for a port.")
    ] = None,
    bridge: Bridge = False,
    lang: Lang = Language.FRENCH,
    map_: Maps = None,
    sample_kind: Sampler = None,
    timeout: Timeout = None,
) -> None:
    """Check Python against R. Exits 0 on parity, 1 on a difference, 2 if it could not run."""
    from pyglmr.parity.recorder.head_start import start_workers

    start_workers(twin or source.parent / f"{source.stem}.py")

    from pyglmr.parity import Case, terminal, verification
    from pyglmr.parity.cases import drop_parts

    maps, kind = _maps(map_), sample_kind and sample_kind.value
    scripts = _scripts(source, **{"a twin": twin})
    cases = [Case(script, twin, maps, kind, timeout, tolerance, bridge) for script in scripts]
    if report:
        from pyglmr.report import check_destination, write_dossier, write_report

        check_destination(report)
    check = partial(verification.verify, live=live, figures=report is not None)
    command = ["pyglmr", *sys.argv[1:]]
    if source.is_dir():
        cases = drop_parts(cases)
        checked = (
            _cause(one) if isinstance(one, Exception) else one for one in _each(check, cases)
        )
        results = list(zip(cases, checked, strict=True))
        status = _tabulate_cases(results, as_json)
        if report:
            write_dossier(source, results, report, lang.value, command)
    else:
        comparison = check(cases[0])
        status = PARITY if comparison.passed else DIFFERENCE
        if as_json:
            print(json.dumps(terminal.as_data(comparison), indent=2))
        else:
            _say(terminal.explain(comparison))
            if not comparison.passed and "r.use_r(" in comparison.twin_source:
                _say("`migrate --bridge --check --update` leaves in R what differs.")
        if report:
            write_report(comparison, report, lang.value, command)
    if report:
        _say(f"Wrote {report}.", error=as_json)
    raise typer.Exit(status)


def _tabulate_cases(results: list[tuple[Case, Comparison | str]], as_json: bool) -> int:
    """Print each case's comparison, or why it could not run, and return the exit status."""
    from pyglmr.parity import terminal, wording

    table, data, status = _table("Script", "Verdict", "Digits", "Cells", "Not checked"), [], PARITY
    for case, result in results:
        if isinstance(result, str):
            status = COULD_NOT_RUN
            data.append({"script": str(case.script), "passed": False, "error": result})
            row = [Text("could not run", "yellow"), Text(""), Text(result)]
        else:
            status = max(status, PARITY if result.passed else DIFFERENCE)
            data.append(terminal.as_data(result))
            verdict = Text(result.conclusion, terminal.CONCLUSION_STYLES[result.conclusion])
            digits = "" if result.digits is None else str(wording.whole_digits(result.digits))
            row = [verdict, Text(digits), Text(terminal.tally(result))]
            unchecked = terminal.describe_unchecked(result)
            more = f"; and {len(unchecked) - 1} more" if len(unchecked) > 1 else ""
            row.append(Text("".join(unchecked[:1]) + more))
        table.add_row(Text(str(case.script)), *row)
    if as_json:
        print(json.dumps(data, indent=2))
    else:
        _say(table)
    return status


@app.command()
def accept(
    script: Annotated[Path, typer.Argument(help="An .R, .Rmd or .qmd file.")],
    names: Annotated[list[str], typer.Argument(help="Variables, written files, or lines of R.")],
    reason: Annotated[str, typer.Option(help="Why the difference does not matter.")],
    tolerance: Annotated[
        float | None, typer.Option(help="Accept any difference within this, not only today's.")
    ] = None,
    python: Annotated[
        Path | None, typer.Option(help="The twin or port, if it is not the .py beside the script.")
    ] = None,
    author: Annotated[str | None, typer.Option(help="By default, your login name.")] = None,
    map_: Maps = None,
    sample_kind: Sampler = None,
    timeout: Timeout = None,
) -> None:
    """Accept a difference that verify finds. The acceptance lapses if either result changes."""
    from pyglmr.parity import Case, accepting

    case = Case(script, python, _maps(map_), sample_kind and sample_kind.value, timeout)
    accepting.accept(case, names, reason, author or getpass.getuser(), tolerance)
    _say(f"Wrote {case.acceptances_path}.")


@app.command()
def report(
    name: Annotated[Report | None, typer.Argument(help="By default, all four.")] = None,
    to: Annotated[Format, typer.Option(help="The format.")] = Format.HTML,
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("out"),
    data: Annotated[
        Path | None, typer.Option(help="Run `admissions` on this file, in a live R.")
    ] = None,
    lang: Lang = Language.FRENCH,
) -> None:
    """Render the French reports that ship with pyglmr. Exits 1 if one finds a difference."""
    from pyglmr.report.shipped import write_shipped

    if data and name is not Report.ADMISSIONS:
        raise pyglmr.PyglmrError("--data goes with one report: `pyglmr report admissions --data`")
    if data and not data.is_file():
        raise pyglmr.PyglmrError(f"cannot open file '{data}': no such file")
    out.mkdir(parents=True, exist_ok=True)
    paths = {one.value: out / f"{one}.{to}" for one in ([name] if name else Report)}
    conclusions = write_shipped(paths, lang.value, data)
    for one, path in paths.items():
        _say(f"Wrote {path}: {conclusions[one]}.")
    raise typer.Exit(DIFFERENCE if "NO PARITY" in conclusions.values() else PARITY)


@app.command()
def upgrade(
    file: Annotated[Path, typer.Argument(help="A pickle of a model, or of several in a list.")],
) -> None:
    """Convert a model that pyglmr 0.1 pickled. The original is kept beside it, as FILE.orig."""
    from pyglmr.extras.upgrade import upgrade_pickle

    if original := upgrade_pickle(file):
        _say(f"Wrote {file}. The original is {original}, which still holds all the data's columns.")
    else:
        _say(f"{file} needs no upgrade.")


def main() -> None:
    spell_out_on_standard_streams()
    # An exit, unlike the signal's own effect, removes temporary files and ends child processes.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Imports make many objects and little garbage. Looking for it would take a fifth of a short
    # command's time, as it runs and again as Python exits.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (pyglmr.PyglmrError, pyglmr.Unsupported, OSError) as error:
        _say(f"error: {_cause(error)}", error=True)
        sys.exit(COULD_NOT_RUN)


if __name__ == "__main__":
    main()
