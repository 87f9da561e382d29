"""Long work: a progress bar on a terminal, joblib's workers, and each warning said once."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from pyglmr.core.conditions import PyglmrError, collect_warnings, warn
from pyglmr.core.options import options

T = TypeVar("T")
R = TypeVar("R")

PATIENCE_SECONDS = 1.0

# Work inside a larger piece of work shows no bar and starts no workers of its own.
_NESTED = ContextVar("nested", default=False)


@contextmanager
def each_warning_once() -> Iterator[None]:
    """A hundred refits say the same few things. They are said at the end, even after an error."""
    held: list[Warning] = []
    try:
        with collect_warnings() as held:
            yield
    finally:
        first: dict[str, Warning] = {}
        for warning in held:
            first.setdefault(getattr(warning, "departure", str(warning)), warning)
        for warning in first.values():
            warn(warning)


@contextmanager
def progress(label: str | None, total: int | None) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each unit. The bar appears once the work proves long."""
    if label is None or _NESTED.get() or not (sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    started, done, bar = time.monotonic(), 0, None
    with ExitStack() as stack:

        def advance() -> None:
            nonlocal done, bar
            done += 1
            if bar is None and time.monotonic() - started >= PATIENCE_SECONDS:
                bar = stack.enter_context(_make_bar(label, total))
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done)

        yield advance


def _make_bar(label: str, total: int | None) -> Any:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # What the work itself prints must stay on standard output.
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(label, total=total)
    return bar


def worker_count(n_jobs: int | None) -> int:
    """None means one, unless a `joblib.parallel_config` block says otherwise."""
    if n_jobs is not None and (n_jobs == 0 or n_jobs != int(n_jobs)):
        raise PyglmrError(f"'n_jobs' must be a number of workers, or -1 for all: got {n_jobs}")
    if n_jobs == 1 or _NESTED.get() or (n_jobs is None and "joblib" not in sys.modules):
        return 1
    import joblib

    return int(joblib.effective_n_jobs(n_jobs and int(n_jobs)))


def map_on_workers(
    function: Callable[[T], R],
    items: Sequence[T],
    n_jobs: int | None,
    label: str | None = None,
    prefer: str | None = None,
) -> list[R]:
    """`function` of each item, in order, with its warnings, wherever it ran."""
    workers = worker_count(n_jobs) if len(items) > 1 else 1
    if workers == 1:
        answers: Iterable[tuple[R, list[Warning]]] = (_run_nested(function, item) for item in items)
    else:
        answers = _start_workers(function, items, workers, prefer)
    results = []
    with ExitStack() as stack:
        advance = stack.enter_context(progress(label, len(items)))
        # Closing joblib's generator is what stops its workers after Ctrl-C.
        stack.callback(answers.close)  # type: ignore[attr-defined]
        for result, warnings in answers:
            for warning in warnings:
                warn(warning)
            results.append(result)
            advance()
    return results


def _start_workers(
    function: Callable[[T], R], items: Sequence[T], workers: int, prefer: str | None
) -> Any:
    from joblib import Parallel, delayed

    settings = dict(options())
    tasks = (delayed(_run_with_options)(settings, function, item) for item in items)
    return Parallel(workers, return_as="generator", prefer=prefer)(tasks)


def _run_with_options(settings: dict[str, Any], function: Callable[[T], R], item: T) -> Any:
    # They are not put back: another thread of this worker may still be relying on them.
    options(settings)
    return _run_nested(function, item)


def _run_nested(function: Callable[[T], R], item: T) -> tuple[R, list[Warning]]:
    token = _NESTED.set(True)
    try:
        with collect_warnings() as held:
            return function(item), held
    finally:
        _NESTED.reset(token)
