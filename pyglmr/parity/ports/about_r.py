"""What R shows of itself, and no port can: the day of the run, or the make-up of its objects."""

from __future__ import annotations

from pyglmr.parity.compare.exemptions import find_clock_readings
from pyglmr.parity.ports.analysis import Analysis, Version
from pyglmr.syntax import Call, Node, Symbol
from pyglmr.syntax.queries import function_name, is_call, words

_TYPES = words("class typeof mode storage.mode")
_FIELDS = words("names attributes ls slotNames")


def find_statements_about_r(analysis: Analysis) -> dict[int, str]:
    """By position, the statements that show nothing else, each with its kind of finding."""
    clocks = find_clock_readings(analysis.statements)
    found = {}
    for at, statement in enumerate(analysis.statements):
        if statement in clocks:
            found[at] = "clock"
        elif _describes_an_object(analysis, at, statement.tree):
            found[at] = "R's object"
        elif _is_picture(analysis, at):
            found[at] = "port figure"
    return found


def _is_picture(analysis: Analysis, at: int) -> bool:
    printed = analysis.steps[at].printed
    return len(printed) == 1 and (
        "knit_image_paths" in printed[0].classes or printed[0].text == "figure"
    )


def _describes_an_object(analysis: Analysis, at: int, node: Node) -> bool:
    if isinstance(node, Call) and is_call(node, "print") and len(node.operands) == 1:
        node = node.operands[0]
    if not isinstance(node, Call) or len(node.operands) != 1:
        return False
    name, (operand,) = function_name(node), node.operands
    if name in analysis.sources[at]:
        return False
    if name in _FIELDS and isinstance(operand, Symbol) and operand.name in analysis.sources[at]:
        value = analysis.value(Version(analysis.sources[at][operand.name], operand.name))
        # The names of a frame or of a vector are data, and so are those that `split` gives.
        is_mixed = len({(one.kind, one.classes, len(one.dim)) for one in value.parts}) > 1
        return "data.frame" not in value.classes and is_mixed
    return name in _TYPES
