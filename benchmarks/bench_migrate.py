"""`migrate`, the other commands, and migrated scripts beside R running the originals."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyglmr as r
from benchmarks.harness import Job, in_r
from pyglmr.migrate import migrate
from pyglmr.syntax import quoted, read_script

ROOT = Path(__file__).parents[1]
CASES = ROOT / "fixtures" / "cases"
SHORT = """
d <- read.csv("admissions_simulees.csv")
d$rank <- factor(d$rank)
m <- glm(admit ~ gre + gpa + rank, family = binomial, data = d)
summary(m)
table(d$admit, fitted(m) > 0.5)
"""
COMMANDS = (
    "migrate --force short.R",
    "record short.R",
    "verify short.R",
    "report admissions --to html --out rendered",
)
SPLITS = """
errors <- c()
for (i in 1:10) {
  set.seed(i)
  rows <- sample(nrow(spam), 3000)
  fit <- glm(spam ~ ., family = binomial, data = spam[rows, ])
  guessed <- predict(fit, spam[-rows, ], type = "response") > 0.5
  counts <- table(spam$spam[-rows], guessed)
  errors[i] <- (counts[1, 2] + counts[2, 1]) / sum(counts)
}
"""


def process(folder: Path, *command: str) -> Callable[[], object]:
    return partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)


def both_processes(name: str, folder: Path, twin: str, script: str) -> Job:
    (folder / "timed.py").write_text(twin, encoding="utf-8")
    (folder / "timed.R").write_text(script, encoding="utf-8")
    ours, theirs = (
        process(folder, sys.executable, "timed.py"),
        process(folder, "Rscript", "timed.R"),
    )
    return Job(f"{name}, whole process", ours, {"R": theirs})


def whole_processes(folder: Path) -> Iterator[Job]:
    notebook = ROOT / "reports" / "admissions.qmd"
    shutil.copy(notebook.with_name("admissions_simulees.csv"), folder)
    parsed, twin = read_script(notebook), notebook.with_suffix(".py").read_text(encoding="utf-8")
    script = "\n".join(one.source for one in parsed.instructions)
    # Python makes its figures and writes none, unless it is asked to. So must R.
    yield both_processes("admissions tutorial", folder, twin, f"pdf(NULL)\n{script}")
    saving = f'import pyglmr as r\nr.pdf("figures.pdf")\n{twin}'
    yield both_processes("admissions tutorial, figures saved as PDF", folder, saving, script)
    (short := folder / "short.R").write_text(SHORT, encoding="utf-8")
    yield both_processes("a migrated script of 5 lines", folder, migrate(short).code, SHORT)
    for command in COMMANDS:
        run = process(folder, "pyglmr", *command.split())
        yield Job(f"`pyglmr {command}`", run)


def jobs() -> Iterator[Job]:
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(CASES.glob("*.R")))
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.R")
        for lines in (1_000, 10_000):
            script.write_text(text * -(-lines // text.count("\n")), encoding="utf-8")
            yield Job(f"migrate {lines:,} lines", lambda: migrate(script))

        r.write_csv(r.data("spam"), data := Path(folder, "spam.csv"), row_names=False)
        analysis = f"spam <- read.csv({quoted(str(data))})\n{SPLITS}"
        script.write_text(analysis, encoding="utf-8")
        twin = migrate(script).code
        yield Job("a migrated loop of 10 splits", lambda: exec(twin, {}), {"R": in_r(analysis)})
        yield both_processes("a migrated loop of 10 splits", Path(folder), twin, analysis)
        yield from whole_processes(Path(folder))
