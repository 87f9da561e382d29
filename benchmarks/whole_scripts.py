"""Time the twins of some R scripts against Rscript, both as whole processes.

usage: python -m benchmarks.whole_scripts FOLDER...

Each folder holds an analyse.R and its data, and is never changed. A script with a gap is left out.
"""

from __future__ import annotations

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.bench_migrate import process
from benchmarks.harness import seconds
from pyglmr.migrate.writing import write_twin


def main(folders: list[Path]) -> None:
    ratios = []
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(folder, Path(scratch, "script")))
            written = write_twin(copy / "analyse.R", force=True)
            if written.migration.gaps:
                continue
            theirs = seconds(process(copy, "Rscript", "analyse.R"))
            ours = seconds(process(copy, sys.executable, written.path.name))
        ratios.append(theirs / ours)
        print(f"{folder.name}: R {theirs:.2f} s, twin {ours:.2f} s, {ratios[-1]:.2f} times as fast")
    print(f"Median of {len(ratios)}: {statistics.median(ratios):.2f} times as fast")


if __name__ == "__main__":
    main([Path(one) for one in sys.argv[1:]])
