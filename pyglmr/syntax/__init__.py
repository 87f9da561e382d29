"""R text to a tree, and back: one parser for formulas and scripts."""

from pyglmr.syntax.blocks import Chunk, Instruction, Prose, Role
from pyglmr.syntax.deparser import deparse, deparse_lines
from pyglmr.syntax.literals import backticked, constant, is_syntactic, quoted
from pyglmr.syntax.names import variable_name
from pyglmr.syntax.parser import Comment, Program, RSyntaxError, parse, parse_expression
from pyglmr.syntax.script import NOTEBOOK_SUFFIXES, SCRIPT_SUFFIXES, Script, read_script
from pyglmr.syntax.tree import (
    Argument,
    Call,
    Constant,
    Function,
    Node,
    Span,
    Symbol,
    call,
    children,
    walk,
)

__all__ = [
    "NOTEBOOK_SUFFIXES",
    "SCRIPT_SUFFIXES",
    "Argument",
    "Call",
    "Chunk",
    "Comment",
    "Constant",
    "Function",
    "Instruction",
    "Node",
    "Program",
    "Prose",
    "RSyntaxError",
    "Role",
    "Script",
    "Span",
    "Symbol",
    "backticked",
    "call",
    "children",
    "constant",
    "deparse",
    "deparse_lines",
    "is_syntactic",
    "parse",
    "parse_expression",
    "quoted",
    "read_script",
    "variable_name",
    "walk",
]
