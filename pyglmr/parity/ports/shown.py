"""What an R statement shows: its numbers, each with its label, and the words that it computed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from textwrap import shorten

import numpy as np

from pyglmr.parity.compare.text import Printout
from pyglmr.parity.foreign.values import ESTIMATES, P_VALUES
from pyglmr.parity.ports.analysis import Analysis
from pyglmr.parity.ports.grids import Column, Grid, as_grid, as_texts
from pyglmr.parity.ports.names import heading_key, term_key
from pyglmr.parity.ports.numbers import Gauge
from pyglmr.parity.ports.objects import is_fit, is_summary, is_test
from pyglmr.parity.ports.search import NumberIndex
from pyglmr.parity.ports.tokens import Reading, Token, join_pieces, read_tokens
from pyglmr.parity.values import Value
from pyglmr.syntax.queries import words

_SPEAKING = words("cat message writeLines paste paste0 sprintf glue str_glue")
_FORMATTING = words("sprintf format formatC prettyNum percent kable pander glue str_glue")
_CHOOSING = words("if ifelse switch case_when")
# R prints this many digits of a number that the script does not round.
_USUAL_REACH = 5e-7
# Lines of R's printouts that hold no result of their own.
_BOILERPLATE = re.compile(
    r"^Signif\. codes:|^Number of (?:Fisher|iterations)|^alternative hypothesis|^Model \d+:|^\t"
    r"|percent confidence interval|taken to be 1\)|^Waiting for profiling|^ *\[ reached "
    r"|^# (?:A tibble|Groups|ℹ|i )"
)
_INDICES = re.compile(r"\[\[\d+\]\]|\[\d*,?\d*\]|\d\w* Qu\.|\b[13]Q\b|<[ \d.]+e-\d+")
# What a recording holds in place of a folder of the machine, which is no result.
_PLACES = re.compile(r"<(?:folder|tempfile)>")
# The commands of a table in LaTeX, and the tags of one in HTML.
_MARKUP = re.compile(r"\\(?:begin|end)\b.*|\\[a-z]+|</?[a-z][^<>]*>")
_WORD = re.compile(r"(?<!\w)[^\W\d][\w.]*")
_MOST_QUOTED, _MOST_HEADINGS = 70, 100
# A test with one of these estimates is read for it, since its statistic only restates it.
_CORRELATIONS = (["cor"], ["rho"], ["tau"])
# Other libraries give another statistic for these tests, with the same p-value.
_OWN_STATISTICS = (["V"], ["number of successes"])
# The words of a frame's summary that are not the data's.
_OF_A_SUMMARY = words("Min Median Mean Max NA s Length Class Mode character logical Other")
_RESIDUALS = ("Residuals:", "Deviance Residuals: ", "Weighted Residuals:")


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """A number that R shows."""

    readings: tuple[Reading, ...]
    subject: str
    # The key of its row's label, or of the words before it.
    label: str = ""
    # The size that it is measured against, if that is more than its own.
    scale: float = 0.0
    # Items of one sequence have nothing but their order to tell them apart.
    sequence: object = None
    # Whether Python must give it. The rest of a printout is looked for, and named if it is absent.
    is_required: bool = True
    is_in_sentence: bool = False
    # Shared by the items of one line of text, or of one row of a table.
    row: object = None
    # In a table, the `heading_key` of its column, and those of the other columns.
    heading: str = ""
    other_headings: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return f"{self.readings[0].value:.7g}"


@dataclass(slots=True)
class Shown:
    items: list[Item] = field(default_factory=list)
    # Words that come from the data, such as a level or the name of a term, each with what stands
    # before it in a sentence.
    words: dict[str, str] = field(default_factory=dict)
    # The lines that the script chose among, as in `if (p < 0.05) cat("significant")`.
    choices: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.items or self.words or self.choices)


def find_shown(analysis: Analysis, position: int, gauge: Gauge) -> Shown:
    step, statement = analysis.steps[position], analysis.statements[position]
    involved = analysis.involved(position)
    calls = {name for one in involved for name in one.calls}
    literals = [text for one in involved for text in one.strings]
    lines = _read_lines(step.text + step.messages)
    if any("knitr_kable" in one.classes for one in step.printed):
        lines = [_MARKUP.sub(" ", line) for line in lines]
    is_frame_summary = any("Median :" in line or "Mode  :" in line for line in lines)
    tokens = list(join_pieces(read_tokens(lines, literals), lines, analysis.find_marks(position)))
    objects = [one for one in step.printed if _is_structured(one)]
    speaks = statement.is_inline or bool(calls & _SPEAKING) or len(involved) > 1
    displayed = NumberIndex(tokens)
    items = (one for value in objects for one in _find_items(value, "printed", gauge))
    shown = Shown([one for one in items if displayed.holds(one.readings[0].value)])
    # A package's progress, as `step` prints it, is not what the script set out to show.
    is_required = speaks or bool(step.printed and not any(map(_is_known_object, objects)))
    is_rounded = is_frame_summary or calls & _FORMATTING
    for token in _find_other_tokens(tokens, shown.items, objects, is_table=not speaks):
        item = _as_item(
            token, token.readings if is_rounded else _sharpen(token, gauge, objects), lines, gauge
        )
        if is_frame_summary:
            # Its lines mix the statistics of one variable with the counts of another.
            item = replace(item, label="", sequence=None)
        shown.items.append(replace(item, is_required=is_required, is_in_sentence=speaks))
    if is_frame_summary:
        literals += _OF_A_SUMMARY
    # Of a formula, only the terms can be a result.
    if any(one.kind == "formula" for one in step.printed):
        literals += [line.partition("~")[0] for line in lines if "~" in line]
    # The words around an object's numbers are its package's, as in "Matrix of class".
    has_own_words = any(one.kind == "list" and one.classes for one in step.printed)
    is_plain_text = speaks or (is_required and not objects and not (tokens and has_own_words))
    for word in _find_words(objects, lines, literals, is_plain_text):
        line = next(one for one in lines if word in one) if speaks and not objects else word
        shown.words[word] = line.partition(word)[0]
    if calls & _CHOOSING and speaks:
        numbered = {token.line for token in tokens}
        shown.choices = [one for at, one in enumerate(lines) if one.strip() and at not in numbered]
    return shown


def find_text_items(text: list[str], literals: list[str], marks: str, gauge: Gauge) -> list[Item]:
    """The numbers in the lines of a file."""
    lines = _read_lines("\n".join(text))
    tokens = join_pieces(read_tokens(lines, literals), lines, marks)
    return [_as_item(one, one.readings, lines, gauge) for one in tokens]


def _as_item(token: Token, readings: tuple[Reading, ...], lines: list[str], gauge: Gauge) -> Item:
    # A number is named by the words before it, or else by the line that it stands in.
    line = lines[token.line]
    before = " ".join(line[: token.start].split()).strip(" :=,;|")
    if re.search(r"\d", before) or not before:
        before = " ".join(f"{line[: token.start]}_{line[token.start + len(token.text) :]}".split())
    subject = "printed" if before == "_" else f'"{shorten(before, _MOST_QUOTED)}"'
    scale = float(gauge.scales(Value("double", np.array([readings[0].value])))[0])
    sequence = None if token.label else token.line
    return Item(readings, subject, token.label, scale, sequence, row=token.line)


def _read_lines(text: str) -> list[str]:
    """The lines that hold results. A fit's residuals follow from its fitted values."""
    printout = Printout(text)
    lines = [_PLACES.sub("", line) for line in printout.lines]
    residuals = {at + n for at, line in enumerate(lines) if line in _RESIDUALS for n in (1, 2)}
    skipped = printout.echoed | residuals
    kept = (line for at, line in enumerate(lines) if at not in skipped)
    return [_INDICES.sub(" ", line) for line in kept if not _BOILERPLATE.search(line)]


def _is_structured(value: Value) -> bool:
    """Whether its numbers can be read from the value, and not only from the text."""
    return any(part.is_numeric and len(part.data) for part in (value, *value.parts)) or any(
        map(_is_structured, value.parts)
    )


def _is_known_object(value: Value) -> bool:
    if is_fit(value) or is_summary(value) or is_test(value) or as_grid(value) is not None:
        return True
    return not value.classes and bool(value.parts) and all(map(_is_known_object, value.parts))


def _find_items(value: Value, path: str, gauge: Gauge) -> Iterator[Item]:
    if is_fit(value) or is_summary(value):
        yield from _find_items(value.part(ESTIMATES) or Value("null"), path, gauge)
    elif is_test(value):
        for name in _list_headlines(value):
            if (part := value.part(name)) is not None:
                yield from _find_grid_items(Grid([Column(name, part)], part.length), path, gauge)
    elif grid := as_grid(value):
        tails = [one for one in grid.columns if one.name.startswith(("Pr(", "P("))]
        # An analysis of deviance is read for its p-values.
        is_anova = "anova" in value.classes and bool(tails)
        grid = replace(grid, columns=tails) if is_anova else grid
        yield from _find_grid_items(grid, path, gauge)
    else:
        for at, part in enumerate(value.parts):
            name = f"${value.names[at]}" if value.names else f"[[{at + 1}]]"
            # Of a package's object, only a labelled table says what each of its numbers is.
            if not value.classes or (len(part.dim) == 2 and part.labels(0) and part.labels(1)):
                yield from _find_items(part, path + name, gauge)


def _list_headlines(test: Value) -> tuple[str, ...]:
    """The parts of a test that a port must give."""
    estimate, statistic = test.part("estimate"), test.part("statistic")
    if estimate and estimate.names in _CORRELATIONS:
        return "estimate", P_VALUES
    is_own = statistic and statistic.names in _OWN_STATISTICS
    return (P_VALUES,) if is_own else ("statistic", P_VALUES)


def _find_grid_items(grid: Grid, path: str, gauge: Gauge) -> Iterator[Item]:
    texts = [one.value for one in grid.columns if not one.value.is_numeric and len(one.value.data)]
    labels = grid.labels if grid.has_text_labels or grid.is_table else []
    if not labels and texts:
        labels = [" ".join(row) for row in zip(*map(as_texts, texts), strict=True)]
    columns = [one for one in grid.columns if one.value.is_numeric and len(one.value.data)]
    keys = ["pvalue" if one.name[:2] in ("Pr", "P(") else heading_key(one.name) for one in columns]
    numbers = [one.value.floats() for one in columns]
    scales = [
        gauge.scales(one.value, key, not labels) for one, key in zip(columns, keys, strict=True)
    ]
    reaches = [gauge.r_rounding.units(one) * 0.5001 for one in numbers]
    whole = object()
    others = [frozenset(keys) - {key, ""} for key in keys[:_MOST_HEADINGS]]
    for row in range(grid.size if columns else 0):
        label = labels[row] if labels else ""
        for at, column in enumerate(columns):
            if not np.isfinite(number := float(numbers[at][row])):
                continue
            sequence = (whole, at) if grid.kind == "frame" and not labels else whole
            if labels:
                sequence = whole if grid.is_table else None
            place = [f'"{label}"' if label else str(row + 1)] if grid.size > 1 or label else []
            place += [f'"{column.name}"'] if column.name else []
            subject = f"{path}[{', '.join(place)}]" if place else path
            reading = Reading(number, float(reaches[at][row]))
            scale = float(scales[at][row])
            item = Item((reading,), subject, term_key(label), scale, sequence, row=(whole, row))
            has_others = keys[at] and len(keys) <= _MOST_HEADINGS
            yield replace(item, heading=keys[at], other_headings=others[at]) if has_others else item


def _find_other_tokens(
    tokens: list[Token], items: list[Item], objects: list[Value], is_table: bool
) -> Iterator[Token]:
    """The printed numbers that are neither items already, nor labels."""
    known = [item.readings[0].value for item in items]
    parts = [part for value in objects for part in value.walk()]
    texts = [part for part in parts if part.kind == "character"]
    axes = [held for part in parts for held in part.attributes.values() if held.kind != "double"]
    labels = [text for held in axes for one in held.walk() for text in one.texts()]
    labels += [text for part in texts for text in part.texts()]
    known += [one.readings[0].value for one in read_tokens(labels[: 10 * len(tokens)])]
    ordered = np.sort(known)
    for token in tokens:
        value, reach = token.readings[0].value, token.readings[0].reach
        at = np.searchsorted(ordered, value - reach)
        is_known = at < len(ordered) and ordered[at] <= value + reach
        if not (is_known or (is_table and token.may_be_label)):
            yield token


def _sharpen(token: Token, gauge: Gauge, objects: list[Value]) -> tuple[Reading, ...]:
    """R drops final zeros, so `0.5` is exact unless the script rounds it."""
    if objects:
        return token.readings
    value, reach = token.readings[0].value, token.readings[0].reach
    unit = float(gauge.r_rounding.units(np.array([value]))[0])
    share = min(1.0, max(unit * 0.5001, _USUAL_REACH * abs(value)) / reach)
    return tuple(Reading(one.value, one.reach * share) for one in token.readings)


def _find_words(
    objects: list[Value], lines: list[str], literals: list[str], is_plain_text: bool
) -> list[str]:
    displayed = {word.rstrip(".") for line in lines for word in _WORD.findall(line)}
    typed = {word.rstrip(".") for text in literals for word in _WORD.findall(text)}
    if is_plain_text and not objects:
        found = displayed - {"Levels", "NULL", "NA", "NaN", "e"}
    else:
        grids = filter(None, map(as_grid, objects))
        columns = (one.value for grid in grids for one in grid.columns if not one.value.is_numeric)
        texts = {text for one in columns if len(one.data) for text in as_texts(one).tolist()}
        found = displayed & {word for text in texts for word in _WORD.findall(text)}
    return sorted(word for word in found - typed if not re.fullmatch(r"e\d*", word))
