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
    "migrate --force --bridge --check short.R",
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
SIMULATION = """
set.seed(1); slopes <- numeric(1000)
for (k in 1:1000) {
  d <- data.frame(dose = rnorm(100), arm = sample(c("x", "y", "z"), 100, TRUE))
  d$cured <- rbinom(100, 1, plogis(d$dose))
  slopes[k] <- coef(summary(glm(cured ~ dose + arm, binomial, d)))[2, 1]
}
"""
EDITS = """
set.seed(1); n <- 1e6
d <- data.frame(x = rnorm(n), z = runif(n), k = rpois(n, 3), g = sample(letters, n, TRUE))
""" + "".join(f"d$v{k % 10} <- d$x * {k} + d$z\n" for k in range(30))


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
        script.write_text(SIMULATION, encoding="utf-8")
        small = migrate(script).code
        name, peers = "1,000 small fits with their summaries", {"R": in_r(SIMULATION)}
        yield Job(name, lambda: exec(small, {}), peers, goal=2)
        yield from whole_processes(Path(folder))

        Path(folder, "edits.R").write_text(EDITS, encoding="utf-8")
        yield Job(
            "`pyglmr record`, 30 edits of a million-row frame",
            process(Path(folder), "pyglmr", "record", "edits.R"),
            {"R": process(Path(folder), "Rscript", "edits.R")},
            goal=1 / 1.5,
        )
