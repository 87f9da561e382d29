"""Run the benchmarks: `python -m benchmarks [AREA ...] [-k TEXT]` prints Markdown tables."""

from __future__ import annotations

import argparse
import importlib
from pathlib import Path

from benchmarks.harness import Job, seconds

HEADER = "| Job | pyglmr | Peers | Times as fast | Goal |\n|---|--:|---|--:|--:|"
AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))


def duration(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def row(job: Job) -> str:
    ours = seconds(job.ours)
    peers = {name: seconds(run) for name, run in job.peers.items()}
    if not peers:
        return f"| {job.name} | {duration(ours)} | | | |"
    ratio = min(peers.values()) / ours
    listed = ", ".join(f"{name} {duration(time)}" for name, time in peers.items())
    verdict = "" if ratio >= job.goal else " (missed)"
    return f"| {job.name} | {duration(ours)} | {listed} | {ratio:.1f} | {job.goal:.3g}{verdict} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS, help=", ".join(AREAS))
    parser.add_argument("-k", default="", help="only the jobs whose name holds this text")
    options = parser.parse_args()
    for area in options.areas:
        print(f"\n### {area}\n\n{HEADER}")
        for job in importlib.import_module(f"benchmarks.bench_{area}").jobs():
            if options.k in (job.name if isinstance(job, Job) else job.__name__):
                print(row(job if isinstance(job, Job) else job()), flush=True)


if __name__ == "__main__":
    main()
