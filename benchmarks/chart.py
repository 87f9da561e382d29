"""Draw the table of fits in docs/performance.md: `python -m benchmarks.chart`."""

from __future__ import annotations

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
MARKS = {"R": "o", "fastglm": "s", "statsmodels": "^", "glum": "D", "rustystats": "v"}


def in_seconds(text: str) -> float:
    number, unit = text.split()
    return float(number) / (1000 if unit == "ms" else 1)


def ratios() -> dict[str, dict[str, float]]:
    """For each shape, each peer's time over ours."""
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    section = page.split("\n## Fits\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (.+?) \| ([\d.]+ m?s) \| (.+?) \|", section, re.M)
    return {
        name: {
            peer: in_seconds(time) / in_seconds(ours)
            for peer, time in re.findall(r"(\w+) ([\d.]+ m?s)", peers)
        }
        for name, ours, peers in rows
    }


def main() -> None:
    shapes = ratios()
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    ax = figure.subplots()
    for peer, mark in MARKS.items():
        points = [(each[peer], row) for row, each in enumerate(shapes.values()) if peer in each]
        ax.scatter(*zip(*points, strict=True), marker=mark, label=peer, zorder=2)
    ax.axvline(1, color="black")
    ticks = [1, 2, 5, 10, 20, 50, 100]
    ax.set(xscale="log", xlabel="Time of each peer, as a multiple of pyglmr's")
    ax.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    ax.set_yticks(range(len(shapes)), list(shapes))
    ax.invert_yaxis()
    ax.grid(color="0.9")
    figure.legend(loc="outside upper right", ncols=len(MARKS), frameon=False)
    figure.savefig(DOCS / "images" / "fits.png", dpi=110)


if __name__ == "__main__":
    main()
