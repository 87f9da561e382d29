"""knitr's chunk options and R Markdown's front matter, as Quarto takes them for Python."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from pyglmr.syntax import Chunk, Script
from pyglmr.syntax.chunk_options import known_values
from pyglmr.syntax.markdown import QUARTO_INLINE, find_front_matter
from pyglmr.syntax.yaml_values import compose
from pyglmr.twin.knit import ChunkOptions

# The options that go with one figure or table, and so to one chunk if theirs is split.
NAMING = ("label", "fig-cap", "fig-subcap", "fig-scap", "fig-alt", "tbl-cap", "tbl-subcap")
_PASSED_ON: tuple[str, ...] = (*NAMING, "fig-align", "fig-pos", "fig-link")
_PASSED_ON += ("fig-cap-location", "tbl-cap-location")
_PASSED_ON += ("tbl-colwidths", "layout", "layout-ncol", "layout-nrow", "column", "classes")
_PASSED_ON += ("code-fold", "code-summary", "code-line-numbers", "code-overflow", "panel")
_SHOWING = ("echo", "include", "output", "results", "warning", "message", "fig-show")
_SIZES = ("fig-width", "fig-height", "fig-asp", "fig-dim")
# Keys of the front matter that tell knitr what to run. The chunks now say it themselves.
_OF_KNITR = {"params", "knitr", "knit", "engine", "jupyter", "execute", "output", "pyglmr"}
_OF_KNITR |= {"eval", "echo", "warning", "error", "include", "runtime", "editor_options"}
_FORMATS = {"html_": "html", "pdf_": "pdf", "word_": "docx", "odt_": "odt", "github_": "gfm"}
_FORMATS |= {"md_": "markdown", "beamer_": "beamer", "powerpoint_": "pptx", "slid": "revealjs"}
_FORMAT_OPTIONS = ("toc", "toc_depth", "number_sections", "css", "keep_tex")


def read_known_options(chunk: Chunk) -> dict[str, Any]:
    """The options that are written out, under Quarto's names."""
    known = {name.replace(".", "-"): known_values(node) for name, node in chunk.option_code.items()}
    return {name: items[0] if len(items) == 1 else items for name, items in known.items() if items}


def find_computed_options(chunk: Chunk) -> list[str]:
    """The options about what is shown whose value only R can tell."""
    return [
        name
        for name, node in chunk.option_code.items()
        if known_values(node) is None and name.replace(".", "-") in _PASSED_ON + _SHOWING + _SIZES
    ]


def convert_options(
    given: Mapping[str, Any], may_fail: bool
) -> tuple[dict[str, Any], ChunkOptions]:
    """A chunk's options for Quarto, and those that `knit.next_chunk` applies."""
    options = {name: given[name] for name in _PASSED_ON if name in given}
    options |= {name: given.get(name) is not False for name in ("echo", "include")}
    message, warning = (given.get(name) is not False for name in ("message", "warning"))
    # Quarto hides all of standard error or none of it.
    options["warning"] = message or warning or may_fail
    if not options["warning"]:
        message = warning = True
    if "asis" in (given.get("results"), given.get("output")):
        options["output"] = "asis"
    elif given.get("output") is False:
        options["output"] = False
    is_hidden = given.get("results") in ("hide", False)
    has_figures = given.get("fig-show") != "hide" and given.get("fig-keep") != "none"
    return options, ChunkOptions(_measure(given), message, warning, not is_hidden, has_figures)


def _measure(given: Mapping[str, Any]) -> tuple[float, float]:
    def read(size: Any, usual: float) -> float:
        return round(size, 2) if isinstance(size, int | float) and 0 < size < 100 else usual

    pair = given.get("fig-dim")
    if not (isinstance(pair, list) and len(pair) == 2):
        pair = [given.get("fig-width"), given.get("fig-height")]
    width = read(pair[0], 7)
    height = read(width * read(given.get("fig-asp"), 0), 0) or read(pair[1], 5)
    return width, height


def find_commonest(
    options: Iterable[Mapping[str, Any]], usual: Mapping[str, Any]
) -> dict[str, Any]:
    """For each option in `usual`, the value that most chunks have."""
    rows = [usual, *options]
    return {name: Counter(row[name] for row in rows).most_common(1)[0][0] for name in usual}


def write_arguments(options: ChunkOptions, defaults: ChunkOptions) -> str:
    """The keywords of a call of `knit`, for what departs from the defaults."""
    changed = [pair for pair in asdict(options).items() if pair not in asdict(defaults).items()]
    return ", ".join(
        f"{name}={value!r}".replace(".0,", ",").replace(".0)", ")") for name, value in changed
    )


def write_option_lines(options: Mapping[str, Any]) -> list[str]:
    def write(value: Any) -> str:
        if isinstance(value, str) and re.fullmatch(
            r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][\w-]*", value, re.A
        ):
            return value
        is_whole = isinstance(value, float) and value.is_integer()
        return json.dumps(int(value) if is_whole else value, ensure_ascii=False)

    return [f"#| {name}: {write(value)}" for name, value in options.items()]


def _split_front_matter(header: str) -> Iterator[tuple[str, str]]:
    """Each top-level key that the document keeps, with its lines as they were written."""
    matter = find_front_matter(header)[0]
    pairs = getattr(compose(matter, "the front matter"), "value", None)
    if not isinstance(pairs, list) or not all(isinstance(pair, tuple) for pair in pairs):
        return
    starts = [key.start_mark.index for key, _ in pairs]
    for (key, _), start, end in zip(pairs, starts, [*starts[1:], len(matter)], strict=True):
        if key.value not in _OF_KNITR:
            yield key.value, matter[start:end].rstrip()


def find_late_fields(script: Script) -> dict[str, Any]:
    """The fields of the front matter that are left to `knit.set_metadata`.

    They hold inline code, or a date in R Markdown's free text, which Quarto would try to read.
    """
    is_quarto = script.path.suffix.lower() == ".qmd"
    return {
        key: value
        for key, value in script.front_matter.items()
        if key not in _OF_KNITR
        if QUARTO_INLINE.search(repr(value))
        or (key == "date" and isinstance(value, str) and not is_quarto)
    }


def write_front_matter(script: Script, execute: Mapping[str, Any]) -> str:
    """The document's front matter. `execute` holds the defaults of its chunks."""
    import yaml

    header, late = script.header.text if script.header else "", find_late_fields(script)
    kept = {key: text for key, text in _split_front_matter(header) if key not in late}
    output = script.front_matter.get("output")
    added: dict[str, Any] = {}
    if "format" not in kept and (formats := _convert_formats(output)):
        added["format"] = formats
    # A kernel that lives on would keep R's options and random stream from the last rendering.
    added |= {"jupyter": "python3", "execute": {**execute, "enabled": True, "daemon": False}}
    ending = yaml.safe_dump(added, sort_keys=False, allow_unicode=True)
    return "\n".join(["---", *kept.values(), f"{ending}---"])


def _convert_formats(output: Any) -> dict[str, Any]:
    formats: dict[str, Any] = {}
    for name, given in (output if isinstance(output, dict) else {str(output): None}).items():
        settings = given if isinstance(given, dict) else {}
        options = {
            key.replace("_", "-"): settings[key] for key in _FORMAT_OPTIONS if key in settings
        }
        kind = next((kind for sign, kind in _FORMATS.items() if sign in str(name)), None)
        if kind == "html":
            # R Markdown writes one file, with its figures in it. MathML needs no download.
            if settings.get("self_contained", True):
                options |= {"embed-resources": True, "html-math-method": "mathml"}
            if settings.get("code_folding") in ("hide", "show"):
                options["code-fold"] = settings["code_folding"] == "hide" or "show"
        if kind:
            formats[kind] = options or "default"
    return formats
