"""The functions and branches of a twin that never ran, and so were never checked."""

from __future__ import annotations

import ast
import builtins
from dataclasses import dataclass

_MARK = "__pyglmr_ran__"


@dataclass(frozen=True, slots=True)
class Branch:
    # The position of its cell, and its first line in the twin.
    cell: int
    line: int
    # Empty unless it is the body of a named function.
    function: str
    # The position of the branch that holds it.
    parent: int | None
    # The file of the module that holds it, if its cell imports it.
    module: str = ""

    @property
    def place(self) -> str:
        return f"{self.line}, {self.module}" if self.module else str(self.line)


class Branches:
    """Marks the start of each branch with a call, and notes the calls that are made."""

    def __init__(self) -> None:
        self._all: list[Branch] = []
        self._ran: set[int] = set()
        setattr(builtins, _MARK, self._ran.add)

    def never_ran(self) -> list[Branch]:
        """The outermost only: what lies inside them goes without saying."""
        return [
            branch
            for at, branch in enumerate(self._all)
            if at not in self._ran and (branch.parent is None or branch.parent in self._ran)
        ]

    def mark(self, tree: ast.AST, cell: int, module: str = "") -> None:
        waiting: list[tuple[ast.AST, int | None]] = [(tree, None)]
        while waiting:
            node, parent = waiting.pop()
            for name, held in ast.iter_fields(node):
                children = held if isinstance(held, list) else [held]
                children = [child for child in children if isinstance(child, ast.AST)]
                inner = parent
                if name in ("body", "orelse") and _is_branch(node, children):
                    inner = self._mark_branch(node, name, cell, parent, module)
                waiting += [(child, inner) for child in children]

    def _mark_branch(
        self, node: ast.AST, name: str, cell: int, parent: int | None, module: str
    ) -> int:
        held, number = getattr(node, name), len(self._all)
        first = held[0] if isinstance(held, list) else held
        function = node.name if isinstance(node, ast.FunctionDef) else ""
        self._all.append(Branch(cell, first.lineno, function, parent, module))
        call = ast.Call(ast.Name(_MARK, ast.Load()), [ast.Constant(number)], [])
        for part in ast.walk(call):
            ast.copy_location(part, first)
        if isinstance(held, list):
            held.insert(0, ast.copy_location(ast.Expr(call), first))
        else:
            # The call gives None, so this is the expression's own value.
            setattr(node, name, ast.copy_location(ast.BoolOp(ast.Or(), [call, held]), first))
        return number


def _is_branch(node: ast.AST, children: list[ast.AST]) -> bool:
    always_runs = isinstance(node, ast.Module | ast.With | ast.ClassDef)
    return not always_runs and not all(isinstance(child, ast.Pass) for child in children)
