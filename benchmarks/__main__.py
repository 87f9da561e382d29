"""Run the benchmarks: `python -m benchmarks [AREA ...] [-k TEXT]` prints Markdown tables."""

from __future__ import annotations

import argparse
import importlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from benchmarks.harness import Job, seconds
from benchmarks.table import HEADER, row

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))


def lines(area: ModuleType, wanted: str) -> Iterator[str]:
    """An area gives `jobs` to time, or else the `lines` of its own table."""
    if not hasattr(area, "jobs"):
        yield from area.lines(wanted)
        return
    yield HEADER
    for entry in area.jobs():
        if wanted in (entry.name if isinstance(entry, Job) else entry.__name__):
            job = entry if isinstance(entry, Job) else entry()
            ours = seconds(job.ours)
            peers = {name: seconds(run) for name, run in job.peers.items()}
            yield row(job.name, ours, peers, job.goal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS, help=", ".join(AREAS))
    parser.add_argument("-k", default="", help="only the jobs whose name holds this text")
    options = parser.parse_args()
    for area in options.areas:
        print(f"\n### {area}\n")
        for line in lines(importlib.import_module(f"benchmarks.bench_{area}"), options.k):
            print(line, flush=True)


if __name__ == "__main__":
    main()
