"""Summaries, tables and text on a million values, beside R."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout

import numpy as np
import pandas as pd

import pyglmr as r
from benchmarks.harness import Job, in_r

SIZE = 1_000_000


def silently(run: Callable[[], object]) -> Callable[[], object]:
    def quiet() -> object:
        with redirect_stdout(io.StringIO()):
            return run()

    return quiet


def jobs() -> Iterator[Job]:
    draw = np.random.default_rng(3)
    x, k = draw.normal(size=SIZE) * 100, draw.integers(0, 1000, SIZE)
    s = np.array([f" Group {i} " for i in range(1000)], object)[k]
    ids = np.array([f"id_{i}" for i in draw.permutation(SIZE)], object)
    f, g = r.factor(k % 10), r.factor(k % 7)
    d = pd.DataFrame({"x": x, "k": k, "f": f, "g": g, "s": s})
    scope = (
        "x <- d$x; k <- as.integer(d$k); f <- d$f; g <- d$g; s <- d$s; ids <- d$ids; d$ids <- NULL"
    )
    # One scope serves every job: sending the data to R takes longer than most of them.
    in_r("NULL", f"{scope}; list2env(as.list(environment()), globalenv())", d=d.assign(ids=ids))
    computed: dict[str, Callable[[], object]] = {
        "summary(x)": lambda: r.summary(x),
        "summary(f)": lambda: r.summary(f),
        "summary(d)": lambda: r.summary(d),
        "table(f, g)": lambda: r.table(f, g),
        "table(k)": lambda: r.table(k),
        "table(s)": lambda: r.table(s),
        "prop.table(x)": lambda: r.prop_table(x),
        "head(x, -1)": lambda: r.head(x, -1),
        "format(x)": lambda: r.format(x),
        "format(k)": lambda: r.format(k),
        "format(s)": lambda: r.format(s),
        "format.pval(abs(x) / 1000)": lambda: r.format_pval(np.abs(x) / 1000),
        "formatC(x, 2, format = 'f')": lambda: r.format_c(x, 2, format="f"),
        "sprintf('%.2f', x)": lambda: r.sprintf("%.2f", x),
        "sprintf('%s: %d', s, k)": lambda: r.sprintf("%s: %d", s, k),
        "paste(x)": lambda: r.paste(x),
        "paste(s, k)": lambda: r.paste(s, k),
        "paste(ids, collapse = ',')": lambda: r.paste(ids, collapse=","),
        "nchar(ids)": lambda: r.nchar(ids),
        "nzchar(ids)": lambda: r.nzchar(ids),
        "substr(ids, 2, 6)": lambda: r.substr(ids, 2, 6),
        "toupper(ids)": lambda: r.toupper(ids),
        "trimws(s)": lambda: r.trimws(s),
        "startsWith(ids, 'id_1')": lambda: r.starts_with(ids, "id_1"),
        "grepl('9[0-3]', ids)": lambda: r.grepl("9[0-3]", ids),
        "sub('_', '-', ids)": lambda: r.sub("_", "-", ids),
        "gsub(' +', '', s)": lambda: r.gsub(" +", "", s),
        "strsplit(ids, '_')": lambda: r.strsplit(ids, "_"),
    }
    for code, ours in computed.items():
        yield Job(code, ours, {"R": in_r(code)})
    written: dict[str, Callable[[], object]] = {
        "print(x)": lambda: r.show(x),
        "print(d)": lambda: r.show(d),
        "str(d)": lambda: r.str(d),
        "cat(x)": lambda: r.cat(x),
        "writeLines(ids)": lambda: r.write_lines(ids),
    }
    for code, ours in written.items():
        yield Job(code, silently(ours), {"R": in_r(f"sink(nullfile()); {code}; sink()")})
