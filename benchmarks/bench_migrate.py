"""`migrate` on scripts of two sizes, and a migrated script beside R running the original."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyglmr as r
from benchmarks.harness import Job, in_r
from pyglmr.migrate import migrate
from pyglmr.syntax import quoted

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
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
