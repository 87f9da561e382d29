"""The reference pages, from the catalogue and the docstrings. `build.py` puts them on the site."""

import inspect
import re
import textwrap
from dataclasses import dataclass
from functools import cache

import pyglmr
from pyglmr.core import index
from pyglmr.core.catalogue import all_mirrors

BASE = ("base", "utils", "methods")
STATS = ("stats", "splines")
TIDYVERSE = ("tibble", "tidyr", "forcats", "stringr", "purrr", "readr", "readxl", "reshape2")
WIDTH = 88
_SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_LISTS = ("Parameters", "Other Parameters", "Returns", "Yields", "Attributes", "Raises", "Warns")


@dataclass(frozen=True)
class Entry:
    """A public name. `r_names` holds the package and the name of each R function that it is."""

    name: str
    value: object
    module: str
    r_names: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Topic:
    """A page: the functions of these R packages whose module's name matches `modules`."""

    slug: str
    title: str
    packages: tuple[str, ...] | None = None
    modules: str = ""

    def holds(self, entry: Entry) -> bool:
        package = entry.r_names[0][0] if entry.r_names else ""
        is_listed = self.packages is None or package in self.packages
        return is_listed and re.search(self.modules, entry.module) is not None


# A name goes to the first page that holds it.
TOPICS = (
    Topic("stats-tests", "stats: classical tests", STATS, r"\.tests\."),
    Topic("stats-random", "stats: distributions and draws", BASE + STATS, r"\.(distributions|rng)"),
    Topic(
        "stats-models",
        "stats: models",
        STATS,
        r"\.(formula|splines|fitting|glm|lm|model|generics|predict|accessors|aic|anova|confint"
        r"|influence|step|simulate|update)",
    ),
    Topic("stats-other", "stats: summaries and the rest", STATS),
    Topic("base-arithmetic", "base: arithmetic", BASE, r"\.arithmetic"),
    Topic("base-text", "base: text and dates", BASE, r"\.(strings|dates)"),
    Topic("base-files", "base: files", BASE, r"\.io\."),
    Topic("base-frames", "base: frames and tables", BASE, r"\.(frames|indexing|apply|tables)"),
    Topic("base-vectors", "base: vectors and the rest", BASE),
    Topic("graphics", "graphics and ggplot2", ("graphics", "grDevices", "ggplot2", "gridExtra")),
    Topic("mass", "MASS and boot", ("MASS", "boot")),
    Topic("roc", "ROCR, pROC, PresenceAbsence", ("ROCR", "pROC", "PresenceAbsence")),
    Topic("tidyverse", "dplyr and the tidyverse", ("dplyr", *TIDYVERSE)),
    Topic("pyglmr", "pyglmr's own names", ("",)),
    Topic("packages", "car, lmtest and other packages"),
)


@cache
def list_entries() -> list[Entry]:
    mirrors, entries = all_mirrors(), []
    for name in sorted(dir(pyglmr), key=lambda name: (name.casefold(), name)):
        value = getattr(pyglmr, name)
        r_names = tuple((one.package, one.name) for one in mirrors if one.function is value)
        module = index.rows(index.PUBLIC)[name][0][0]
        entries.append(Entry(name, value, module, r_names))
    return entries


def find_topic(entry: Entry) -> Topic:
    return next(topic for topic in TOPICS if topic.holds(entry))


def find_link(entry: Entry) -> str:
    """Headings are numbered as on GitHub where two differ only by case, as `anova` and `Anova`."""
    topic, key = find_topic(entry), entry.name.lower()
    alike = [e.name for e in list_entries() if e.name.lower() == key and find_topic(e) is topic]
    rank = alike.index(entry.name)
    return f"reference/{topic.slug}.md#{key}" + (f"-{rank}" if rank else "")


def format_default(value: object) -> str:
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__name__
    text = repr(value)
    # A marker for "not given" has no spelling that a caller could use.
    return "..." if text.startswith("<") or value is ... else text


class _Verbatim(str):
    def __repr__(self) -> str:
        return str(self)


def format_signature(entry: Entry) -> str:
    """The call with its defaults. Types are left to the description of each parameter."""
    parameters = [
        one.replace(
            annotation=one.empty,
            default=one.empty
            if one.default is one.empty
            else _Verbatim(format_default(one.default)),
        )
        for one in inspect.signature(entry.value).parameters.values()
    ]
    call = f"r.{entry.name}{inspect.Signature(parameters)}"
    return textwrap.fill(call, WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def format_items(text: str) -> str:
    """numpydoc's `name : type` lines, each followed by its indented description, as a list."""
    items = []
    for item in re.split(r"\n(?=\S)", text.strip()):
        head, _, description = item.partition("\n")
        name, _, kind = head.partition(" : ")
        label = f"`{name}` ({kind})" if kind else f"`{name}`"
        words = " ".join(description.split())
        items.append(f"- {label}: {words}" if words else f"- {label}")
    return "\n".join(items)


def format_prose(text: str) -> str:
    """Fence each example, which runs from a `>>>` to the next empty line."""
    paragraphs = re.split(r"\n\n+", text.strip())
    fenced = [f"```python\n{one}\n```" if one.startswith(">>>") else one for one in paragraphs]
    return "\n\n".join(fenced).replace("\n<BLANKLINE>", "\n")


def format_help(docstring: str) -> str:
    """A numpydoc docstring as Markdown."""
    opening, *rest = _SECTION.split(docstring)
    parts = [format_prose(opening)]
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        parts += [f"**{title}**", format_items(body) if title in _LISTS else format_prose(body)]
    return "\n\n".join(parts)


def format_entry(entry: Entry) -> str:
    parts = [f"## `{entry.name}`"]
    if entry.r_names:
        parts.append("In R: " + ", ".join(f"`{p}::{name}`" for p, name in entry.r_names))
    if inspect.isclass(entry.value):
        parts += ["A class.", format_help(inspect.cleandoc(entry.value.__doc__ or ""))]
    elif callable(entry.value):
        signature = f"```python\n{format_signature(entry)}\n```"
        parts += [signature, format_help(inspect.getdoc(entry.value) or "")]
    else:
        parts.append("A constant.")
    return "\n\n".join(part for part in parts if part)


def reference_pages() -> dict[str, str]:
    """The text of each page, by its path on the site."""
    pages = {}
    for topic in TOPICS:
        entries = [format_entry(one) for one in list_entries() if find_topic(one) is topic]
        pages[f"reference/{topic.slug}.md"] = "\n\n".join([f"# {topic.title}", *entries]) + "\n"
    return pages
