"""Write the two committed pages that come from the code: `python docs/generate.py`."""

import textwrap
from pathlib import Path

from reference import find_link, list_entries

import pyglmr
from pyglmr.core.result import Result
from pyglmr.parity.compare.fields import is_echo

NOTICE = "<!-- Written by `python docs/generate.py`. Edit the code, not this page. -->"
FUNCTIONS = """\
# R's names in Python

After `import pyglmr as r`, each function below is `r.<name>`. Its arguments have R's names, order
and defaults, with `_` for `.` and after a Python keyword: `se.fit` is `se_fit`, and `lambda` is
`lambda_`. An argument that pyglmr lacks is refused.

`help(r.step_aic)` gives a function's arguments and what it does. On the
[manual's site](architecture.md#the-manual), each name below links to the same text.

[`pyglmr migrate`](migrate.md) also translates R's syntax, and some functions that need no
counterpart. The [report `parite`](reports.md#the-four-that-ship) gives the evidence for each.
"""
FIELDS = """\
## Fields of results

R's `m$null.deviance` is `m.null_deviance`: each field below is an attribute of the same name, in
snake_case. `value` stands for the object itself, where R's is a vector or a data frame with a
class. A test (`htest`) has the fields that R gives it.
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
matches R. A fit gets at most one of the first three departures, the first that applies, and a
`control` that you give is always honoured.
"""


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def descendants(parent):
    return [one for child in parent.__subclasses__() for one in (child, *descendants(child))]


def functions_page(linked=False):
    """Names alone, which seldom change. `linked` points them at the site's reference pages."""

    def python_name(entry):
        return f"[`{entry.name}`]({find_link(entry)})" if linked else f"`{entry.name}`"

    packages = {}
    for entry in list_entries():
        for package, name in entry.r_names:
            packages.setdefault(package, {}).setdefault(name, []).append(python_name(entry))
    parts = [NOTICE, FUNCTIONS]
    for package in sorted(packages, key=str.casefold):
        names = sorted(packages[package], key=lambda name: (name.casefold(), name))
        rows = [[f"`{name}`", ", ".join(packages[package][name])] for name in names]
        parts += [f"## {package}\n", table(["R", "pyglmr"], rows)]
    own = ", ".join(python_name(entry) for entry in list_entries() if not entry.r_names)
    parts += ["## pyglmr's own names\n", textwrap.fill(own, 100, break_on_hyphens=False) + "\n"]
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
