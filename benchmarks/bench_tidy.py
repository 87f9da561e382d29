"""Statements of the tidyverse, dates, readers and tests, as `migrate` translates them, beside R."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Job, in_r
from pyglmr.migrate import migrate

SIZES = (20_000, 200_000)
PACKAGES = "dplyr tidyr purrr stringr forcats lubridate readr haven janitor"
ATTACH = "; ".join(f"library({name})" for name in PACKAGES.split())
DATA = """
set.seed(1)
day <- as.Date("2015-01-01") + sample(3000, n, TRUE)
time <- as.POSIXct(day) + sample(86400, n, TRUE)
d <- data.frame(
  x = rnorm(n), y = rexp(n), k = sample(5, n, TRUE), g = paste0("g", sample(200, n, TRUE)),
  f = factor(sample(letters, n, TRUE)), b = rbinom(n, 1, 0.3), day = day, time = time,
  french = format(day, "%d/%m/%Y"), stamp = format(time),
  price = paste(round(runif(n, 0, 900), 2), "EUR")
)
saveRDS(d, "d.rds")
survey <- transform(d[1:6], k = labelled(k, c(low = 1L, high = 5L)))
write_sav(survey, "d.sav"); write_dta(survey, "d.dta"); write_csv2(d[1:7], "d.csv")
"""
STATEMENTS = """
mutate(d, z = case_match(k, 1:2 ~ "low", 3 ~ "middle", .default = "high"))
mutate(d, z = case_when(x < 0 ~ "a", y > 1 ~ "b", TRUE ~ "c"), .before = x)
filter(d, if_all(c(x, y), ~ .x > 0))
summarise(d, mean = mean(x), n = n(), .by = g)
mutate(d, centred = x - mean(x), .by = g)
d %>% group_by(g, f) %>% summarise(s = sum(y), .groups = "drop") %>% arrange(desc(s))
summarise(d, rate = sum(b) / sum(y), se = sd(x) / sqrt(n()), top = max(day), .by = c(g, f))
summarise(d, middle = median(x), high = quantile(y, 0.9), .by = c(g, f))
summarise(d, top = sum(head(sort(x), 3)), .by = c(g, f))
d %>% group_by(g, f) %>% mutate(change = x - lag(x), total = cumsum(y)) %>% filter(n() > 30)
d %>% group_by(g, f) %>% slice_max(x, n = 2)
semi_join(d, head(d, 500), by = "k")
d %>% mutate(id = row_number()) %>% pivot_wider(id_cols = id, names_from = k, values_from = x)
d %>% select(g, x, y) %>% nest(data = c(x, y)) %>% unnest(data)
list_rbind(map(split(d, d$g), function(part) head(part, 20)))
mutate(d, label = str_glue("{g}: {k}"))
fct_lump_n(d$g, 5)
fct_inorder(d$g)
dmy(d$french)
ymd_hms(d$stamp)
as.POSIXct(d$stamp, tz = "UTC")
format(d$day, "%d/%m/%Y")
year(d$day) + month(d$day) + wday(d$day)
floor_date(d$day, "month")
as.numeric(difftime(d$time, d$time[1], units = "days"))
parse_number(d$price)
str_replace_all(d$stamp, "[-:]", "")
as_factor(read_sav("d.sav"))
read_dta("d.dta")
read_delim("d.csv", delim = ";", locale = locale(decimal_mark = ","), show_col_types = FALSE)
write_csv(d, "out.csv")
kruskal.test(x ~ f, d)
mantelhaen.test(d$b, d$x > 0, d$g)
p.adjust(pnorm(d$x), "BH")
ecdf(d$x)(d$y)
spline(d$x, d$y, n = 1000)
summary(aov(x ~ f + y, d))
"""


def make_job(name: str, statement: str) -> Job:
    script = Path("script.R")
    script.write_text(f'{ATTACH}\nd <- readRDS("d.rds")\n\nresult <- {statement}\n')
    twin = migrate(script).code
    if "not_migrated" in twin:
        raise RuntimeError(f"{statement} does not migrate")
    set_up, last_cell = twin.rsplit("# %%", 1)
    variables: dict[str, object] = {}
    exec(set_up, variables)
    ours = partial(exec, compile(f"#{last_cell}", "twin", "exec"), variables)
    return Job(name, ours, {"R": in_r(statement, 'd <- readRDS("d.rds")')})


def jobs() -> Iterator[partial[Job]]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for size in SIZES:
            in_r("NULL", f"{ATTACH}; n <- {size}; {DATA}")
            for statement in STATEMENTS.strip().splitlines():
                name = f"`{statement}`, {size:,} rows"
                job = partial(make_job, name, statement)
                job.__name__ = name
                yield job
