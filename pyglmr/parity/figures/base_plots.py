"""Compare the plots of one cell: their files, panels, frames, labels and marks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pyglmr.graphics.translations import in_french
from pyglmr.parity.compare import tolerance
from pyglmr.parity.figures.base_marks import Label, Marks, Plot
from pyglmr.parity.figures.base_matching import GROUPED, Tally, explains, keyed, pair
from pyglmr.parity.figures.base_units import MARGIN, by_category, count_hidden, in_units, limits
from pyglmr.parity.outcomes import Finding, Verdict

# Limits that the R script leaves to R may differ by this share of the range, and hide no point.
LEEWAY = 0.1
# Their coordinates say nothing of the data.
_NO_AXES = {"pie", "mosaicplot.default"}
_UNREAD_AS = {"AxesImage": ("cells",), "Annotation": ("text", "lines", "arrowheads")}
_WORDED = ("legend", "text")


def compare_plots(
    r: list[Plot],
    python: list[Plot],
    is_unstable: bool = False,
    allowed: float = tolerance.TOLERANCE,
) -> list[Tally]:
    """`is_unstable`: the script has made a fit that both sides find separated or diverged."""
    page, slack = Tally("plot", {}), allowed / tolerance.TOLERANCE
    whole = [Plot(labels=[label for plot in side for label in plot.outer]) for side in (r, python)]
    page.findings += _in_language_of(whole[1], whole[0], "plot")
    _compare_lines("outer", whole[0].labels, whole[1].labels, tally=page)
    outside = (name for plot in python if not plot.panel for name in plot.unchecked)
    page.findings += _unchecked("plot", outside)
    r, python = _shown(r), _shown(python)
    if len(r) == len(python):
        pairs = enumerate(zip(r, python, strict=True), 1)
        return [
            page,
            *(
                _compare_plot(*both, f"plot[[{number}]]", is_unstable, slack)
                for number, both in pairs
            ),
        ]
    # One of the grid package's pages may hold several panels.
    if len(python) > len(r) > 0 and all(plot.unchecked == ["grid"] for plot in r):
        page.findings += _unchecked("plot", ["grid"])
    else:
        page.differ("figure count", "", len(r), len(python))
    return [page]


def _shown(plots: list[Plot]) -> list[Plot]:
    """Those with something new: on screen first, then by page and panel."""
    plots = [plot for plot in plots if plot.panel]
    kept = [one for one in plots if not (one if one.altered else one.only(fresh=True)).is_blank]
    return sorted(kept, key=lambda plot: (plot.device != "screen", plot.page, plot.panel))


def _unchecked(path: str, names: Iterable[str]) -> list[Finding]:
    subjects = (f"{path}${name}" for name in dict.fromkeys(names))
    return [Finding(Verdict.NOT_COMPARED, "figure unchecked", subject) for subject in subjects]


def _compare_plot(r: Plot, python: Plot, path: str, is_unstable: bool, slack: float) -> Tally:
    if r.unchecked == ["grid"]:
        return Tally(path, {}, findings=_unchecked(path, r.unchecked))
    translated = _in_language_of(python, r, path)
    tally = _differences(r, python, path, slack)
    if tally.findings and is_unstable:
        loose = _differences(r, python, path, tolerance.UNSTABLE_TOLERANCE / tolerance.TOLERANCE)
        if not loose.findings:
            loose.findings = [replace(tally.findings[0], verdict=Verdict.UNSTABLE)]
            tally = loose
    earlier = r.only(fresh=False), python.only(fresh=False)
    was_compared = not (earlier[0].is_blank and earlier[1].is_blank)
    may_repeat = (
        any(one.verdict.fails for one in tally.findings) and was_compared and not python.altered
    )
    # What an earlier cell got wrong was reported there.
    if may_repeat and _differences(*earlier, path, slack).findings:
        tally = _contents(r.only(fresh=True), python.only(fresh=True), path, slack)
    tally.findings += translated + _unchecked(path, [*r.unchecked, *python.unchecked])
    return tally


def _in_language_of(python: Plot, r: Plot, path: str) -> list[Finding]:
    """Put in French those of R's own labels that the twin has in our French, and say so."""
    exact = {label.text for label in python.labels}
    exact |= {word for kind in _WORDED for word in python.of_kind(kind).words}
    ours = set(map(_as_read, exact))
    findings = []

    def translated(place: str, text: str, is_fresh: bool) -> str:
        if text in exact or (french := in_french(text)) == text or _as_read(french) not in ours:
            return text
        if is_fresh:
            findings.append(Finding(Verdict.EQUIVALENT, "value", f"{path}${place}", text, french))
        return french

    for label in r.labels:
        label.text = translated(label.place, label.text, label.fresh)
    for marks in (layer for kind in _WORDED for layer in r.layers(kind)):
        marks.words[:] = [translated(marks.kind, word, marks.fresh) for word in marks.words]
    return findings[:1]


def _differences(r: Plot, python: Plot, path: str, slack: float = 1) -> Tally:
    tally = _contents(r, python, path, slack)
    # On macOS, R has one name for its devices of pixels.
    is_bitmap = r.device == "bitmap" and python.device in ("png", "jpeg")
    if not (r.device == python.device or is_bitmap) or (r.file and r.file != python.file):
        tally.differ("value", "file", r.file or r.device, python.file or python.device)
    if r.panel != python.panel:
        panels = ("[{}, {}] / {} × {}".format(*side.panel) for side in (r, python))
        tally.differ("value", "panel", *panels)
    logs = ["".join(axis for axis in "xy" if getattr(side, axis).log) for side in (r, python)]
    if logs[0] != logs[1]:
        tally.differ("value", "log", f'"{logs[0]}"', f'"{logs[1]}"')
    elif _NO_AXES.isdisjoint(r.makers) and not tally.findings:
        for axis in "xy":
            _compare_limits(r, python, axis, tally)
    return tally


def _compare_limits(r: Plot, python: Plot, axis: str, tally: Tally) -> None:
    theirs, ours = getattr(r, axis), getattr(python, axis)
    wide, shown, span = limits(theirs, MARGIN), limits(ours), tally.spans[axis]
    if theirs.chosen:
        # Whether a margin is added is a matter of style.
        errors = (
            tolerance.errors(ends, shown, span * tally.slack).max()
            for ends in (wide, limits(theirs))
        )
        agree = min(errors) <= tolerance.TOLERANCE
    elif np.sign(np.diff(wide)) != np.sign(np.diff(shown)):
        agree = False
    else:
        is_near = axis == r.categories or np.abs(wide - shown).max() <= LEEWAY * span
        hides = count_hidden(python, axis, shown) > count_hidden(r, axis, limits(theirs))
        agree = not ours.chosen or (is_near and not hides)
    if not agree:
        ends = (f"c({scale.low:.7g}, {scale.high:.7g})" for scale in (theirs, ours))
        tally.differ("value", f"{axis}lim", *ends)


def _contents(r: Plot, python: Plot, path: str, slack: float = 1) -> Tally:
    spans = {axis: float(np.ptp(limits(getattr(r, axis)))) for axis in "xy"}
    if not _NO_AXES.isdisjoint(r.makers):
        spans = {}
    sides = in_units(r, python)
    tally = _compare_marks(r, python, *sides, tally=Tally(path, spans, slack))
    if tally.findings and r.categories:
        spaced = (by_category(side, r.categories) for side in sides)
        again = _compare_marks(
            r, python, *spaced, tally=Tally(path, spans | {r.categories: 1}, slack)
        )
        tally = tally if again.findings else again
    for place in dict.fromkeys(label.place for label in (*r.labels, *python.labels)):
        lines = ([one for one in side.labels if one.place == place] for side in (r, python))
        _compare_lines(place, *lines, tally=tally)
    return tally


def _compare_marks(
    r: Plot, python: Plot, theirs: dict[str, Marks], ours: dict[str, Marks], *, tally: Tally
) -> Tally:
    paired = []
    for kind in theirs:
        counts = len(theirs[kind]), len(ours[kind])
        if not any(counts) or (not counts[1] and _may_be_unread(kind, python)):
            continue
        # The parts of a box differ in style.
        grouped = kind in GROUPED and not (kind == "lines" and "bxp" in r.makers)
        if both := pair(theirs[kind], ours[kind], tally, grouped):
            paired += [both] if kind in (*GROUPED, "ablines") and kind != "text" else []
    if not tally.findings:
        _compare_keys(r.layers("legend"), python.layers("legend"), paired, tally)
    return tally


def _may_be_unread(kind: str, plot: Plot) -> bool:
    """Whether the marks that a plot seems to lack may be what cannot be read in it."""
    return any(kind in _UNREAD_AS.get(name, ()) for name in plot.unchecked)


def _compare_keys(
    r: list[Marks], python: list[Marks], paired: list[tuple[Marks, Marks]], tally: Tally
) -> None:
    """Each label of a legend must stand for the same marks on both sides."""
    keys = [
        sorted(
            ((word, legend, row) for legend in side for row, word in enumerate(legend.words)),
            key=lambda key: key[0],
        )
        for side in (r, python)
    ]
    for (word, legend, row), (_, own, own_row) in zip(*keys, strict=False):
        for both in paired:
            chosen = keyed(legend, row, both[0]), keyed(own, own_row, both[1])
            if (chosen[0] != chosen[1]).any() and explains(legend, both[0]):
                rows = (_rows(both[0].kind, one) for one in chosen)
                tally.differ("value", f'legend["{word}"]', *rows)
                return


def _rows(kind: str, chosen: np.ndarray) -> str:
    rows = [str(row + 1) for row in np.flatnonzero(chosen)[:6]]
    return f"{kind}[c({', '.join(rows[:5] + ['...'] * (len(rows) > 5))})]"


def _compare_lines(place: str, r: list[Label], python: list[Label], *, tally: Tally) -> None:
    """A default that echoes R's code may be absent, or echo Python's code instead."""
    lacking = [one for one in r if not any(_says(one, ours) for ours in python)]
    added = [one for one in python if not any(_says(theirs, one) for theirs in r)]
    if any(one.echo for one in lacking):
        lacking, added = ([one for one in side if not one.echo] for side in (lacking, added))
    if lacking or added:
        texts = (" / ".join(dict.fromkeys(one.text for one in side)) for side in (r, python))
        tally.differ("value", place, *(f'"{text}"' for text in texts))


def _says(r: Label, python: Label) -> bool:
    if r.math:
        return _as_read(r.text) == _as_read(python.text)
    # "age" says all that "d$age" does.
    return python.text in (r.text, re.sub(r"[\w.]+\$", "", r.text) if r.echo else None)


def _as_read(notation: str) -> str:
    """Mathematical notation, whether written as R's source or as it is displayed."""
    text = re.sub(r"abs\((.*?)\)", r"|\1|", unicodedata.normalize("NFKC", notation))
    text = text.replace("λ", "lambda")
    return re.sub(r"""[\s"'`*\[\]]""", "", re.sub(r"sqrt\((.*)\)", r"√\1", text))
