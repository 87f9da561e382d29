"""With `--bridge`: the figures that R must draw, because it draws a part of them.

Neither side can add to the other's plot, page or file, and a plotnine plot is no ggplot.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyglmr.migrate.bridging_calls import is_from_r, kind_held
from pyglmr.migrate.code import Untranslatable
from pyglmr.migrate.library import mirrored, traits
from pyglmr.migrate.plotnine_names import SIGNATURES
from pyglmr.migrate.static_types import Shape
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Call, Function, Node, Symbol, deparse, walk
from pyglmr.syntax.queries import (
    ASSIGNMENTS,
    argument,
    function_name,
    is_call,
    is_true,
    label,
    own_nodes,
    strip_brackets,
    target_of,
    words,
)
from pyglmr.twin.bridge.drawing import ADDING, FILE_DEVICES

_GGPLOT_PART = re.compile(
    r"(geom|stat|scale|coord|facet|theme|guide|position|element)_|(theme|labs|aes|aes_string|qplot"
    r"|ggplot|ggtitle|xlab|ylab|guides|annotate|ggarrange|plot_grid|grid\.arrange)$"
)
# They read or set what ggplot2 remembers from one plot to the next.
_OF_ALL_GGPLOTS = words("ggsave last_plot theme_set theme_update ggplotly")
# Other packages' functions that add to a plot mostly have such names.
_MAY_ADD = re.compile(
    r"(?i)lines?$|points|text|legend|^draw|axis|labels?$|^add|ellipse|tick|arrow|identify|locator"
)
_MAY_DRAW = re.compile(r"(?i)plot|hist|curve|chart|graph|map$|roc$")
_ONE_PANEL = ("c(1, 1)", "1")


def is_ggplot(t: Translator, node: Node) -> bool:
    """Whether it makes a ggplot, a part of one, or a page of them."""
    waiting = [node]
    while waiting:
        part = strip_brackets(waiting.pop())
        if isinstance(part, Call) and part.name in ("+", "|", "/", "%+%", "%>%"):
            waiting += part.operands[-1:] if part.name == "%>%" else part.operands
        elif isinstance(part, Call):
            name = t.builtin(part)
            if _GGPLOT_PART.match(name) or name in SIGNATURES:
                return True
        elif (held := kind_held(t, part)) and held.shape is Shape.PLOT:
            return True
    return False


def _draws(name: str) -> bool:
    return traits(name).effect == "plot" or name in FILE_DEVICES


def _adds(node: Call) -> bool:
    name = function_name(node) or ""
    is_foreign_part = name not in mirrored() and _MAY_ADD.search(name)
    return name in ADDING or is_true(argument(node, "add")) or bool(is_foreign_part)


def _panels(node: Call) -> bool | None:
    """Whether a call sets several panels to a page, or one. None if it sets neither."""
    if is_call(node, "layout"):
        return bool(node.operands) and deparse(node.operands[0]) not in _ONE_PANEL
    if not is_call(node, "par"):
        return None
    if shape := argument(node, "mfrow") or argument(node, "mfcol"):
        return deparse(shape) not in _ONE_PANEL
    restores = any(not one.name and isinstance(one.value, Symbol) for one in node.arguments)
    return False if restores else None


@dataclass
class _Statement:
    node: Node
    # The calls that it leaves in R, and that may draw.
    in_r: list[Call] = field(default_factory=list)

    @property
    def defined(self) -> str | None:
        """The name of the function that it defines."""
        node = self.node
        is_definition = isinstance(node, Call) and node.name in ASSIGNMENTS
        return (
            target_of(node) if is_definition and isinstance(node.operands[-1], Function) else None
        )  # type: ignore[union-attr]


class Scenes:
    """A scene is a run of statements that share a plot, a page of panels or a file."""

    def __init__(self) -> None:
        # The positions of the top-level statements whose drawing is R's.
        self._in_r: set[int] = set()
        # The variables whose ggplots R needs, and whether it needs all ggplots.
        self._plots: set[str] = set()
        self._all_ggplots = False
        self._settled: tuple[int, int, bool] = (0, 0, False)
        self.restart()

    def restart(self) -> None:
        self._statements: list[_Statement] = []
        self._has_ggplot_in_r = self._makes_needed_plot = False

    def begin(self, t: Translator, node: Node) -> None:
        self._statements.append(_Statement(node))
        self._makes_needed_plot = any(target_of(part) in self._plots for part in walk(node))
        if self._makes_needed_plot:
            # A function of the script may be what makes the plot.
            self._plots.update(_called(node) & t.names.definitions.keys())

    def need_plot(self, name: str) -> None:
        """Note that R is given the variable, which holds a ggplot."""
        self._plots.add(name)

    def note_in_r(self, t: Translator, node: Node) -> None:
        """Note code that stays in R."""
        statement = self._statements[-1]
        calls = [part for part in walk(node) if isinstance(part, Call)]
        self._has_ggplot_in_r |= is_ggplot(t, node) or any(
            is_call(part, *_OF_ALL_GGPLOTS) or re.match("gg|autoplot", function_name(part) or "")
            for part in calls
        )
        for name in _called(node) & t.names.definitions.keys():
            if any(is_ggplot(t, part) for part in walk(t.names.definitions[name])):
                self._plots.add(name)
        # A function that is called for its value seldom draws.
        is_for_effect = not is_call(statement.node, *ASSIGNMENTS) or statement.defined
        for part in calls:
            name = function_name(part) or ""
            is_foreign = name not in mirrored() and name[:1].isalpha()
            if _draws(name) or (is_foreign and (is_for_effect or _MAY_DRAW.search(name))):
                statement.in_r.append(part)

    def require_python(self, t: Translator, node: Node) -> None:
        """Refuse a part of a figure that R draws."""
        is_in_scene = len(self._statements) - 1 in self._in_r
        if (held := kind_held(t, node)) and held.shape is Shape.PLOT and is_in_scene:
            self.need_plot(label(node) or "")
        if not isinstance(node, Call):
            return
        name = t.builtin(node)
        if is_ggplot(t, node):
            is_needed = is_in_scene or self._all_ggplots or self._makes_needed_plot
            if is_needed or any(is_from_r(t, part) for part in _plotted(node)):
                raise Untranslatable("the ggplot has parts that are in R")
        elif name in _OF_ALL_GGPLOTS and self._all_ggplots:
            raise Untranslatable("the ggplot has parts that are in R")
        elif _draws(name):
            placed = [one.value for one in node.arguments if one.value and not one.name]
            if is_in_scene or (len(placed) == 1 and is_from_r(t, placed[0])):
                raise Untranslatable("it draws on a figure of R's")

    def settle(self, t: Translator) -> bool:
        """Find the scenes in which R draws. Returns whether that, or a ggplot, is news."""
        homes = {one.defined: at for at, one in enumerate(self._statements) if one.defined}
        scenes: list[tuple[set[int], bool]] = [(set(), False)]
        files, has_panels = 0, False
        for at, statement in enumerate(self._statements):
            if statement.defined:
                continue
            running = self._with_definitions(at, homes)
            calls = [
                part
                for one in running
                for part in walk(self._statements[one].node)
                if isinstance(part, Call)
            ]
            if not files and _starts_scene(calls, has_panels):
                scenes.append((set(), False))
            is_shared = bool(files) or has_panels
            for part in calls:
                files += is_call(part, *FILE_DEVICES)
                if (panels := _panels(part)) is not None and not files:
                    has_panels = panels
                is_shared |= bool(files) or has_panels or is_true(argument(part, "new"))
                if is_call(part, "dev.off", "graphics.off", "dev.new"):
                    has_panels = has_panels and bool(files)
                    files = max(files - 1, 0) if is_call(part, "dev.off") else 0
            foreign = [part for one in running for part in self._statements[one].in_r]
            members, is_rs = scenes[-1]
            is_rs |= bool(foreign) and (is_shared or any(map(_adds, foreign)))
            if is_shared or any(_draws(function_name(part) or "") for part in calls):
                members |= running
            scenes[-1] = members, is_rs
        self._in_r.update(*(members for members, is_rs in scenes if is_rs))
        self._all_ggplots |= self._has_ggplot_in_r and any(
            is_call(part, *_OF_ALL_GGPLOTS) for one in self._statements for part in walk(one.node)
        )
        before = self._settled
        self._settled = len(self._in_r), len(self._plots), self._all_ggplots
        return self._settled != before

    def _with_definitions(self, at: int, homes: dict[str, int]) -> set[int]:
        """A statement, and those that define the functions which it may run."""
        found, waiting = {at}, [at]
        while waiting:
            node = self._statements[waiting.pop()].node
            names = {part.name for part in walk(node) if isinstance(part, Symbol)}
            waiting += (new := {homes[name] for name in names & homes.keys()} - found)
            found |= new
        return found


def _called(node: Node) -> set[str]:
    return {part.name for part in walk(node) if isinstance(part, Symbol)}


def _starts_scene(calls: list[Call], has_panels: bool) -> bool:
    """Whether the first of these calls that draws owes nothing to those before it."""
    for part in calls:
        name = function_name(part) or ""
        if name in FILE_DEVICES:
            return not has_panels
        if _panels(part) is not None:
            return True
        if _draws(name) and name != "par":
            return not has_panels and not _adds(part)
    return False


def _plotted(node: Call) -> Iterator[Node]:
    """The plots and the data that a ggplot is made from."""
    for part in own_nodes(node):
        if isinstance(part, Call) and part.name in ("+", "|", "/", "%+%"):
            yield from part.operands if part is node else ()
        elif is_call(part, "ggplot", "ggarrange", "plot_grid", "grid.arrange"):
            yield from (one.value for one in part.arguments if one.value and not one.name)  # type: ignore[union-attr]
        if isinstance(part, Call) and (data := argument(part, "data")):
            yield data
