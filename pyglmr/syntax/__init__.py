"""R text to a tree, and back: one parser for formulas and scripts."""

from pyglmr.syntax.blocks import Chunk, Instruction, Prose, Role
from pyglmr.syntax.case_files import recording_path, twin_path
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
from pyglmr.syntax.twin import (
    PROSE_MARKER,
    Cell,
    Twin,
    declaration,
    heading,
    is_directive,
    marker,
    read_twin,
)

__all__ = [
    "NOTEBOOK_SUFFIXES",
    "PROSE_MARKER",
    "SCRIPT_SUFFIXES",
    "Argument",
    "Call",
    "Cell",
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
    "Twin",
    "backticked",
    "call",
    "children",
    "constant",
    "declaration",
    "deparse",
    "deparse_lines",
    "heading",
    "is_directive",
    "is_syntactic",
    "marker",
    "parse",
    "parse_expression",
    "quoted",
    "read_script",
    "read_twin",
    "recording_path",
    "twin_path",
    "variable_name",
    "walk",
]
