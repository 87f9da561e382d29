"""A tree back to text, as R's `deparse` writes it."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from pyglmr.syntax.literals import backticked, is_syntactic
from pyglmr.syntax.tree import Argument, Call, Constant, Function, Node, Symbol

_LOOSEST_FIRST = (
    "=",
    "<- <<-",
    "~",
    "| ||",
    "& &&",
    "!",
    "== != < > <= >=",
    "+ -",
    "* /",
    "%%",
    ":",
    "sign",
    "^",
    "$ @ [ [[",
    ":: :::",
)
_PRECEDENCE = {name: rank for rank, names in enumerate(_LOOSEST_FIRST) for name in names.split()}
_RIGHT_TO_LEFT = {"=", "<-", "<<-", "^"}
_UNSPACED = {"/", "^", ":", "%%", "%/%", "$", "@", "::", ":::"}
_UNBROKEN = _UNSPACED | {"=", "<-", "<<-"}
_OPERAND_COUNTS = {
    "(": (1,),
    "if": (2, 3),
    "for": (3,),
    "while": (2,),
    "repeat": (1,),
    "break": (0,),
    "next": (0,),
}


def deparse(node: Node) -> str:
    """The code on one line. As in R, a name that stands alone takes no backticks."""
    if isinstance(node, Symbol):
        return node.name
    return _Deparser(sys.maxsize, one_line=True).text(node)[0]


def deparse_lines(node: Node, width_cutoff: int = 60) -> list[str]:
    """R's `deparse`: a line ends at the first chance after `width_cutoff` characters."""
    return [node.name] if isinstance(node, Symbol) else _Deparser(width_cutoff).text(node)


def _infix(node: Node) -> int | None:
    """The precedence of a binary operation."""
    if not isinstance(node, Call) or len(node.operands) != 2 or len(node.arguments) != 2:
        return None
    name = node.name or ""
    if len(name) > 1 and name[0] == name[-1] == "%":
        return _PRECEDENCE["%%"]
    return None if name in ("!", "sign", "[", "[[") else _PRECEDENCE.get(name)


def _prefix(node: Node) -> int | None:
    """The precedence of a unary operation."""
    if not isinstance(node, Call) or len(node.operands) != 1 or len(node.arguments) != 1:
        return None
    if node.name in ("+", "-"):
        return _PRECEDENCE["sign"]
    return _PRECEDENCE[node.name] if node.name in ("!", "~") else None


def _is_loose(operand: Node, rank: int, *, left: bool, ties: bool) -> bool:
    """Whether an operand needs parentheses that the tree lacks, as one built by code may."""
    if (own := _infix(operand)) is not None:
        return own < rank or (own == rank and ties)
    if (own := _prefix(operand)) is not None:
        return left and own < rank
    is_control = isinstance(operand, Call) and operand.name in ("if", "for", "while", "repeat")
    return left and (is_control or isinstance(operand, Function))


def _is_block(node: Node) -> bool:
    return isinstance(node, Call) and node.name == "{"


class _Deparser:
    def __init__(self, cutoff: int, one_line: bool = False) -> None:
        self.cutoff, self.one_line = cutoff, one_line
        self.lines: list[list[str]] = [[]]
        self.width = self.indent = self.open_blocks = 0

    def text(self, node: Node) -> list[str]:
        self.node(node)
        return ["".join(line) for line in self.lines]

    def write(self, *parts: str | Node) -> None:
        for part in parts:
            if not isinstance(part, str):
                self.node(part)
                continue
            if not self.lines[-1]:
                part = " " * (2 * self.indent + 2 * min(self.indent, 4)) + part
            self.lines[-1].append(part)
            self.width += len(part.encode(errors="replace"))  # R counts bytes

    def newline(self, on_one_line: str = "") -> None:
        if self.one_line:
            self.write(on_one_line)
        else:
            self.lines.append([])
            self.width = 0

    def wrap(self, indented: bool) -> bool:
        """End the line if it is too long. Returns whether the construct is indented by now."""
        if self.width <= self.cutoff:
            return indented
        self.indent += not indented
        self.newline()
        return True

    def node(self, node: Node) -> None:
        if isinstance(node, Symbol):
            self.write(backticked(node.name))
        elif isinstance(node, Constant):
            self.write(node.text)
        elif isinstance(node, Function):
            self.write("function(")
            self.arguments(node.parameters, formal=True)
            self.write(") ", node.body)
        elif _infix(node) is not None:
            self.binary(node)
        elif (rank := _prefix(node)) is not None:
            self.write(str(node.name))
            self.operand(node.operands[0], rank, left=False)
        elif node.name == "{":
            self.block(node.operands)
        elif len(node.operands) in _OPERAND_COUNTS.get(node.name or "", ()):
            self.control(str(node.name), node.operands)
        else:
            self.call(node)

    def operand(self, node: Node, rank: int, *, left: bool, ties: bool = False) -> None:
        self.write(*(("(", node, ")") if _is_loose(node, rank, left=left, ties=ties) else (node,)))

    def binary(self, node: Call) -> None:
        # A formula of thousands of terms is one chain of left operands: walk it in a loop.
        chain = [node]
        while True:
            first, rank = chain[-1].operands[0], _infix(chain[-1]) or 0
            ties = chain[-1].name in _RIGHT_TO_LEFT
            if _infix(first) is None or _is_loose(first, rank, left=True, ties=ties):
                break
            chain.append(first)  # type: ignore[arg-type]
        self.operand(first, rank, left=True, ties=ties)
        for link in reversed(chain):
            name, right = str(link.name), link.operands[1]
            self.write(name if name in _UNSPACED else f" {name} ")
            indented = name not in _UNBROKEN and self.wrap(False)
            if name == "$" and isinstance(right, Constant) and is_syntactic(str(right.value)):
                right = Symbol(right.value) if isinstance(right.value, str) else right
            self.operand(right, _infix(link) or 0, left=False, ties=name not in _RIGHT_TO_LEFT)
            self.indent -= indented

    def call(self, node: Call) -> None:
        head, arguments, opener, closer = node.function, node.arguments, "(", ")"
        if node.name in ("[", "[[") and arguments and arguments[0].value:
            head, arguments = arguments[0].value, arguments[1:]
            opener, closer = node.name, "]" * len(node.name)
        self.operand(head, _PRECEDENCE["["], left=True)
        self.write(opener)
        self.arguments(arguments)
        self.write(closer)

    def arguments(self, arguments: Sequence[Argument], formal: bool = False) -> None:
        indented = False
        for position, argument in enumerate(arguments):
            if position:
                self.write(", ")
                indented = self.wrap(indented)
            if argument.name:
                self.write(
                    backticked(argument.name), "" if formal and not argument.value else " = "
                )
            self.write(argument.value or "")
        self.indent -= indented

    def block(self, statements: Sequence[Node]) -> None:
        self.write("{")
        self.indent, self.open_blocks = self.indent + 1, self.open_blocks + 1
        for position, statement in enumerate(statements):
            self.newline("; " if position else " ")
            self.write(statement)
        self.indent, self.open_blocks = self.indent - 1, self.open_blocks - 1
        self.newline(" ")
        self.write("}")

    def control(self, keyword: str, parts: Sequence[Node]) -> None:
        match keyword:
            case "(":
                self.write("(", parts[0], ")")
            case "if":
                self.condition(*parts)
            case "for":
                self.write("for (", parts[0], " in ", parts[1], ") ", parts[2])
            case "while":
                self.write("while (", parts[0], ") ", parts[1])
            case "repeat":
                self.write("repeat ", parts[0])
            case _:
                self.write(keyword)

    def condition(self, test: Node, then: Node, otherwise: Node | None = None) -> None:
        self.write("if (", test, ") ")
        on_own_line = bool(self.open_blocks) and not _is_block(then)
        if on_own_line:
            self.newline()
        self.indent += on_own_line
        self.write(then)
        self.indent -= on_own_line
        if otherwise:
            if self.open_blocks:
                self.newline(" ")
            self.write("else " if self.open_blocks else " else ", otherwise)
