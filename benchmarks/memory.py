"""Time and peak memory as the rows grow: `python -m benchmarks.memory` prints a Markdown table."""

from __future__ import annotations

import tracemalloc
from collections.abc import Callable

import pyglmr as r
from benchmarks.harness import seconds
from benchmarks.shapes import simulated
from benchmarks.table import duration

NUMBERS = 10


def peak_bytes(run: Callable[[], object]) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measured(rows: int) -> list[str]:
    d = simulated(rows, NUMBERS, [50])
    model = r.glm("y ~ .", "binomial", d)
    runs = (
        lambda: r.glm("y ~ .", "binomial", d).std_errors,
        lambda: r.predict(model, d, type="response"),
        lambda: r.hatvalues(model),
        lambda: r.cooks_distance(model),
    )
    return [f"{duration(seconds(run))}, {peak_bytes(run) / 8 / rows:.1f}" for run in runs]


def main() -> None:
    print(
        f"Time, and peak memory in vectors of n floats; the data has {NUMBERS} numeric columns.\n"
    )
    print("| Rows | `glm` | `predict` | `hatvalues` | `cooks_distance` |\n|--:|--:|--:|--:|--:|")
    for rows in (100_000, 1_000_000, 10_000_000):
        print(f"| {rows:,} | {' | '.join(measured(rows))} |", flush=True)


if __name__ == "__main__":
    main()
