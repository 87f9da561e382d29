"""The few results that are not compared. Each is named, and makes the verdict partial."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyglmr.parity.recording import Step
from pyglmr.parity.statements import Statement
from pyglmr.syntax import Call, Node
from pyglmr.syntax.queries import function_name

# They describe R's installation, or open its viewer.
_OF_THE_MACHINE = frozenset(
    {"sessionInfo", "citation", "packageVersion", "gc", "search"}
    | {"?", "help", "vignette", "View"}
)
# The twin shows a table of pyglmr's own in its place.
_OUR_OWN = frozenset({"tbl_regression"})
_CLOCKS = frozenset({"Sys.time", "Sys.Date", "date", "proc.time"})
# What may be done to a clock's reading without bringing in a result of the analysis.
_ABOUT_TIME = _CLOCKS | {"<-", "=", "-", "(", "[", "print", "cat", "format", "paste", "paste0"}
_ABOUT_TIME |= {"difftime", "round", "as.numeric"}


@dataclass(frozen=True, slots=True)
class Exemption:
    """What is not compared in one cell."""

    variables: frozenset[str] = frozenset()
    text: bool = False
    # Those of R's statements whose only result is a figure.
    warnings: frozenset[str] = frozenset()
    # The kinds of finding that name what is exempt.
    reasons: tuple[str, ...] = ()


def find_exemption(cell: Sequence[tuple[Statement, Step]], unrecorded: set[Statement]) -> Exemption:
    """`unrecorded` holds the statements whose results a recording of format 1 cannot check."""
    reasons = {statement: _reason(statement, step, unrecorded) for statement, step in cell}
    # A twin's text cannot be cut by statement, so it is exempt only if all of R's is.
    speakers = [statement for statement, step in cell if step.text or len(cell) == 1]
    variables = frozenset(name for one in reasons if one in unrecorded for name in one.targets)
    return Exemption(
        variables,
        bool(speakers) and all(reasons[statement] for statement in speakers),
        frozenset(
            warning
            for statement, step in cell
            if _only_draws(statement, step)
            for warning in step.warnings
        ),
        tuple(filter(None, dict.fromkeys(reasons.values()))),
    )


def _reason(statement: Statement, step: Step, unrecorded: set[Statement]) -> str | None:
    if statement in unrecorded:
        return "unrecorded"
    tree = statement.tree
    while isinstance(tree, Call) and tree.name in ("print", "invisible") and tree.operands:
        tree = tree.operands[0]
    name = function_name(tree) if isinstance(tree, Call) else None
    if name in _OF_THE_MACHINE or _lists_data_sets(tree):
        return "machine"
    if name in _OUR_OWN:
        return "our own"
    return "call" if _shows_a_call(statement, step) else None


def _lists_data_sets(node: Node) -> bool:
    """`data()`, given no data set to load, opens a list of those that are installed."""
    if not isinstance(node, Call) or function_name(node) != "data":
        return False
    return all(one.name == "package" for one in node.arguments)


def _shows_a_call(statement: Statement, step: Step) -> bool:
    """Whether it is the like of `m$call`, which echoes code."""
    is_call = [(value.kind, value.text) for value in step.printed] == [("omitted", "language")]
    is_simple = not statement.calls & {"for", "while", "repeat", "{", "cat"}
    return is_call and is_simple and bool(statement.symbols & {"call", "getCall"})


def _only_draws(statement: Statement, step: Step) -> bool:
    draws = step.figures or step.base_graphics or step.ggplots or "plot" in statement.calls
    return bool(draws) and not (step.text or step.assigned)


def find_clock_readings(statements: Iterable[Statement]) -> set[Statement]:
    """The statements that only read the clock, or show what it gave.

    A recording of format 1 lacks the readings, so the twin cannot be given them.
    """
    found: set[Statement] = set()
    readings: set[str] = set()
    for statement in statements:
        variables = statement.symbols - statement.calls - statement.targets
        is_timed = statement.calls & _CLOCKS or variables
        if is_timed and statement.calls <= _ABOUT_TIME and variables <= readings:
            found.add(statement)
            readings |= statement.targets
        else:
            readings -= statement.targets
    return found
