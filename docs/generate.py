"""Write the pages that come from the code: `python docs/generate.py`."""

import inspect
from pathlib import Path

import pyglmr
from pyglmr.core.result import Result
from pyglmr.parity.compare.fields import is_echo
from pyglmr.report.usage import public_functions

NOTICE = "<!-- Written by `python docs/generate.py`. Edit the code, not this page. -->"
FUNCTIONS = """\
# R to Python

With `import pyglmr as r`, each function below is `r.<name>`. Its arguments have R's names, order
and defaults, with `_` for `.` and after a Python keyword. An argument not listed is refused.
[`pyglmr migrate`](migrate.md) also translates R's syntax and some functions that need no
counterpart. The report `parite` gives the evidence for each row.
"""
FIELDS = """\
## Fields of results

Each is the attribute of the same name in snake_case. `value` stands for the object itself, where
R's is a vector or a data frame with a class. A test (`htest`) has the fields that R gives it.
"""
DEPARTURES = """\
# Departures from R

By default pyglmr gives R's result wherever R is right, and the right result where it is not.
A departure that changes a result says so in a `DepartureWarning`, or in an error, with its name.
`strict_r` gives R's behaviour verbatim, for the whole process or for a block:

```python
import pyglmr as r

cars = r.data("mtcars")
with r.options(strict_r=True):
    m = r.glm("vs ~ I(hp - mean(hp))", family="binomial", data=cars)
    r.show(r.predict(m, r.data_frame(hp=[90, 150])))
```

[`verify`](verify.md) calls such a cell "R is wrong here" only if a second run under `strict_r`
matches R. Of the first three rows, the first that applies wins, and a `control` that you give is
always honoured.
"""


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def signature(name):
    marks = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    parameters = inspect.signature(getattr(pyglmr, name)).parameters.values()
    return f"`{name}({', '.join(marks.get(one.kind, '') + one.name for one in parameters)})`"


def descendants(parent):
    return [one for child in parent.__subclasses__() for one in (child, *descendants(child))]


def functions_page():
    functions = public_functions().values()
    parts = [NOTICE, FUNCTIONS]
    for package in sorted({one.package for one in functions if one.package}, key=str.casefold):
        rows = [[code(f.r_names), signature(f.name)] for f in functions if f.package == package]
        parts += [f"## {package}\n", table(["R", "pyglmr"], rows)]
    helpers = [one.name for one in functions if not one.package]
    purposes = [(inspect.getdoc(getattr(pyglmr, name)) or "").split("\n\n")[0] for name in helpers]
    rows = [
        [signature(name), " ".join(purpose.split())]
        for name, purpose in zip(helpers, purposes, strict=True)
    ]
    parts += ["## Helpers with no name in R\n", table(["pyglmr", "What it does"], rows)]
    fields = {
        (one.r_class[0], code(name for name in one.r_fields if not is_echo(name)))
        for one in descendants(Result)
        if one.__module__.startswith("pyglmr.")
        if isinstance(getattr(one, "r_class", None), tuple) and isinstance(one.r_fields, tuple)
    }
    rows = [[f"`{name}`", listed] for name, listed in sorted(fields) if listed]
    return "\n".join([*parts, FIELDS, table(["R's class", "Fields"], rows)])


def departures_page():
    rows = [[f"`{one.name}`", one.in_r, one.here] for one in pyglmr.DEPARTURES.values()]
    return "\n".join([NOTICE, DEPARTURES, table(["Name", "R does this", "Default here"], rows)])


PAGES = {"functions.md": functions_page, "departures.md": departures_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), "utf-8")
