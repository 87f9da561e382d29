"""The lark parser, and the nodes that it builds. Imported on the first parse."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, v_args
from lark.exceptions import UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from pyglmr.syntax.literals import KEYWORD_CONSTANTS, constant, number, unquoted
from pyglmr.syntax.tree import Argument, Call, Constant, Function, Node, Span, Symbol

_VALUES = {"NAME", "NUMBER", "STRING", "RAW_STRING"}
_CLOSERS = {"CLOSE", "CLOSE_BRACKET", "CLOSE_BRACE"}
# What follows the parentheses after these is their body, even on the next line.
_HEADS = {"IF", "FOR", "WHILE", "FUNCTION", "LAMBDA"}
_DESCRIPTIONS = {
    "NAME": "symbol",
    "NUMBER": "numeric constant",
    "STRING": "string constant",
    "RAW_STRING": "string constant",
    "$END": "end of input",
}
_PLACEHOLDER = Symbol("_")


class Refusal(Exception):
    """Why the text is not R, and at which offset."""

    def __init__(self, reason: str, offset: int) -> None:
        self.reason, self.offset = reason, offset


def _span(first: Node | Token, last: Node | Token | None = None) -> Span:
    if last is not None:
        begin, end = _span(first), _span(last)
        return Span(begin.start, end.end, begin.line, end.end_line)
    if isinstance(first, Token):
        return Span(first.start_pos or 0, first.end_pos or 0, first.line or 0, first.end_line or 0)
    return first.span


def _operation(name: str, *parts: Node | Token) -> Call:
    operands = tuple(Argument(part) for part in parts if not isinstance(part, Token))
    return Call(Symbol(name), operands, _span(parts[0], parts[-1]))


def _read_string(token: Token) -> str:
    try:
        return unquoted(token)
    except ValueError as error:
        raise Refusal(str(error), _span(token).start) from None


def _label(node: Node) -> str:
    if isinstance(node, Constant):
        return node.value if isinstance(node.value, str) else node.text
    return str(node.name)  # type: ignore[union-attr]


def _with_subject(node: Node, subject: Node) -> Node | None:
    """The right side of `|>` with `subject` in place of `_`, if it holds one."""
    if node == _PLACEHOLDER:
        return subject
    if not isinstance(node, Call):
        return None
    arguments = list(node.arguments)
    for position, argument in enumerate(arguments):
        heads_chain = position == 0 and node.name in ("$", "@", "[", "[[")
        if argument.value and (heads_chain or argument.value == _PLACEHOLDER):
            filled = _with_subject(argument.value, subject)
            if filled:
                arguments[position] = Argument(filled, argument.name)
                return replace(node, arguments=tuple(arguments))
    return None


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def start(self, *statements: Node) -> tuple[Node, ...]:
        return statements

    arguments = parameters = start

    def symbol(self, token: Token) -> Node:
        if token in KEYWORD_CONSTANTS:
            return Constant(KEYWORD_CONSTANTS[token], str(token), _span(token))
        if token in ("break", "next"):
            return _operation(str(token), token)
        return Symbol(_read_string(token) if token[0] == "`" else str(token), _span(token))

    def number(self, token: Token) -> Node:
        return constant(number(token), _span(token))

    def string(self, token: Token) -> Node:
        return constant(_read_string(token), _span(token))

    def raw_string(self, token: Token) -> Node:
        fence = len(token) - len(token[2:].lstrip("-"))
        return constant(token[fence + 1 : -fence], _span(token))

    def unary(self, operator: Token, operand: Node) -> Node:
        return _operation(str(operator), operator, operand)

    def binary(self, left: Node, operator: Token, right: Node) -> Node:
        return _operation("^" if operator == "**" else str(operator), left, right)

    def assign_right(self, value: Node, arrow: Token, target: Node) -> Node:
        assignment = _operation("<-" if arrow == "->" else "<<-", target, value)
        return replace(assignment, span=_span(value, target))

    def pipe(self, subject: Node, operator: Token, step: Node) -> Node:
        if not isinstance(step, Call):
            raise Refusal("the pipe operator requires a function call as RHS", step.span.start)
        first = Call(step.function, (Argument(subject), *step.arguments))
        return replace(_with_subject(step, subject) or first, span=_span(subject, step))

    def control(self, keyword: Token, *parts: Node | Token) -> Node:
        return _operation(str(keyword), keyword, *parts)

    group = control

    def function(self, keyword: Token, _: Token, parameters: Any, __: Token, body: Node) -> Node:
        return Function(parameters, body, _span(keyword, body))

    def parameter(self, name: Node, _: Token | None = None, default: Any = None) -> Argument:
        return Argument(default, _label(name))

    named_argument = parameter

    def argument(self, value: Node | None = None) -> Argument:
        return Argument(value)

    def call(self, function: Node, _: Token, arguments: Any, close: Token) -> Node:
        if isinstance(function, Constant) and isinstance(function.value, str):
            function = Symbol(function.value, function.span)
        given = () if arguments == (Argument(None),) else arguments
        return Call(function, given, _span(function, close))

    def index(self, subject: Node, bracket: Token, arguments: Any, *closers: Token) -> Node:
        arguments = (Argument(subject), *arguments)
        return Call(Symbol(str(bracket)), arguments, _span(subject, closers[-1]))


class _Newlines(PostLex):
    """Turns a newline into a separator where R ends a statement, and drops the others."""

    always_accept = ("NEWLINE", "COMMENT")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened: list[str] = []
        previous, complete, pending = "", False, None
        for token in stream:
            if token.type == "COMMENT":
                yield token
            elif token.type == "NEWLINE":
                if complete and (not opened or opened[-1] == "{"):
                    pending = token
            else:
                if pending and not (token.type == "ELSE" and opened):
                    yield Token.new_borrow_pos("_SEPARATOR", ";", pending)
                pending, complete = None, token.type in _VALUES
                if token.type in ("OPEN", "BRACKET", "BRACKETS", "BRACE"):
                    opened.extend(["head"] if previous in _HEADS else token)
                elif token.type in _CLOSERS and opened:
                    complete = opened.pop() != "head"
                previous = token.type
                yield token


_PARSER = Lark(
    Path(__file__).with_name("r.lark").read_text(encoding="utf-8"),
    parser="lalr",
    lexer="basic",
    postlex=_Newlines(),
    transformer=_Builder(),
    maybe_placeholders=False,
    # The tables are kept beside this module's bytecode. lark's own place is open to other users.
    cache=str(Path(cache_from_source(__file__)).with_suffix(".lark")),
)


def read(text: str, first_line: int = 1) -> tuple[tuple[Node, ...], list[Span]]:
    """The top-level statements of `text`, and the places of its comments."""
    parser, comments = _PARSER.parse_interactive(text), []
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            if first_line != 1 and token.line and token.end_line:
                token.line += first_line - 1
                token.end_line += first_line - 1
            if token.type == "COMMENT":
                comments.append(_span(token))
            else:
                parser.feed_token(token)
        return parser.feed_token(Token("$END", "", len(text.rstrip()))), comments
    except UnexpectedToken as error:
        what = _DESCRIPTIONS.get(error.token.type, f"'{error.token}'")
        raise Refusal(f"unexpected {what}", error.token.start_pos) from None
    except UnexpectedCharacters as error:
        unclosed = error.char in "\"'`"
        reason = "this quote is never closed" if unclosed else f"unexpected input {error.char!r}"
        raise Refusal(reason, error.pos_in_stream or 0) from None
