"""A twin as a Quarto document: the script's prose, with chunks and inline code in Python."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from pyglmr.migrate import document_options
from pyglmr.migrate.cells import (
    TranslatedBlock,
    TranslatedStatement,
    cell_lines,
    format_code,
    mark_statements,
)
from pyglmr.migrate.code import string
from pyglmr.migrate.document_options import NAMING, write_arguments, write_option_lines
from pyglmr.migrate.library import traits
from pyglmr.migrate.paragraphs import Paragraph
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Call, Chunk, Prose, Role, Script, variable_name, walk
from pyglmr.syntax.markdown import QUARTO_INLINE, Fenced, join_lines, number_lines, split_chunks
from pyglmr.syntax.queries import function_name
from pyglmr.twin.documents import MARKDOWN, PYTHON_INLINE, fence
from pyglmr.twin.format import read_twin, seal
from pyglmr.twin.knit import ChunkOptions

# A page is narrower than an editor.
_LINE_LENGTH = 80
_HIDDEN = {"include": False}
_USUAL = {"echo": True, "include": True, "warning": True}
# What stands around the text of a chunk that Quarto does not know in a document of Python.
_WRAPPERS = {"asis": ("", ""), "css": ("<style>", "</style>"), "js": ("<script>", "</script>")}
_DIAGRAMS = ("mermaid", "dot", "ojs")
_REFERENCE = re.compile(r"\\@ref\((fig|tab):([\w-]+)\)")
_PREFIXES = {"fig": "fig", "tab": "tbl"}
_INLINE_CALL = re.compile(r"^( *)r\.inline\(")


@dataclass(slots=True)
class _Code:
    """A chunk of the document."""

    lines: list[str]
    options: dict[str, Any]


@dataclass(slots=True)
class _Section:
    """What follows one marker: Markdown and chunks."""

    statements: list[TranslatedStatement]
    pieces: list[str | _Code]


@dataclass
class DocumentWriter:
    t: Translator
    script: Script
    # What the document cannot do as the script did, for the user to read.
    notes: list[str] = field(default_factory=list)
    _labels: set[str] = field(default_factory=set)
    _is_in_comment: bool = False

    def write(self, set_up: list[str], blocks: Sequence[TranslatedBlock]) -> str:
        chunks = [one.block for one in blocks if isinstance(one.block, Chunk) and one.statements]
        converted = [self._convert(chunk) for chunk in chunks]
        shown = [pair for pair in converted if pair[0]["include"]]
        self._execute = document_options.find_commonest((pair[0] for pair in shown), _USUAL)
        # Quarto's own last cell prints, so a document cannot hide all printed text.
        usual = {name: held for name, held in asdict(ChunkOptions()).items() if name != "results"}
        commonest = document_options.find_commonest((asdict(pair[1]) for pair in shown), usual)
        self._defaults, self._knit = ChunkOptions(**commonest), self.t.names.fresh("knit")
        prose = " ".join(one.block.text for one in blocks if isinstance(one.block, Prose))
        self._cited = {label: _PREFIXES[kind] for kind, label in _REFERENCE.findall(prose)}
        matter = document_options.write_front_matter(self.script, self._execute)
        sections = [_Section([], [matter, _Code(self._start(set_up), _HIDDEN)])]
        for section in (section for block in blocks for section in self._write_block(block)):
            _append(sections, section)
        return seal(self._lay_out(sections), MARKDOWN)

    def _start(self, set_up: list[str]) -> list[str]:
        alias = "" if self._knit == "knit" else f" as {self._knit}"
        at = set_up.index("import pyglmr as r") + 1
        start = f"{self._knit}.start({write_arguments(self._defaults, ChunkOptions())})"
        return [*set_up[:at], f"from pyglmr.twin import knit{alias}", "", start, *set_up[at + 1 :]]

    def _convert(self, chunk: Chunk) -> tuple[dict[str, Any], ChunkOptions]:
        may_fail = any(one.may_fail for one in chunk.instructions)
        given = document_options.read_known_options(chunk)
        return document_options.convert_options(given, may_fail)

    def _write_block(self, translated: TranslatedBlock) -> Iterator[_Section]:
        block, statements = translated.block, translated.statements
        if block is self.script.header:
            yield _Section(statements, list(self._write_header(statements)))
        elif isinstance(block, Prose):
            yield _Section(statements, self._write_prose(block.text, statements))
        elif block.program:
            yield from self._write_chunk(block, translated)
        else:
            options = self._convert(block)[0]
            is_shown = options["echo"] and options["include"] and not self._is_in_comment
            listing = fence(_escape_chunks(block.text), "r")
            yield _Section([], [self._disarm(listing)] if is_shown else [])

    def _write_chunk(self, chunk: Chunk, translated: TranslatedBlock) -> Iterator[_Section]:
        statements, comments = translated.statements, translated.last_comments
        options, knitted = self._convert(chunk)
        options["include"] &= not self._is_in_comment
        if "label" in options:
            options["label"] = self._claim_label(str(options["label"]))
        caption = _write_caption(translated.caption)
        for name in document_options.find_computed_options(chunk):
            if name != "fig.cap" or not caption:
                self.notes.append(
                    f"line {chunk.line}: left out `{name}`, an option that R computes"
                )
        has_caption = bool(caption or options.keys() & {*NAMING[1:], "layout-ncol"})
        groups = _split_chunk(
            statements, has_caption, is_script=chunk.line == 1 and not chunk.options
        )
        drawing = [group for group in groups if any(map(_draws, group))]
        named = (drawing or [group for group in groups if group and not group[0].alone] or groups)[
            -1
        ]
        arguments = write_arguments(knitted, self._defaults) if options["include"] else ""
        own = {
            name: held
            for name, held in options.items()
            if (name, held) not in self._execute.items()
        }
        if not options["include"]:
            own = {name: held for name, held in own.items() if name in ("label", "include")}
        for group in groups:
            lines = [*cell_lines(group), *(comments if group is groups[-1] else ())]
            kept = {
                name: held for name, held in own.items() if group is named or name not in NAMING
            }
            pieces: list[str | _Code] = [_Code(lines, kept)] if lines else []
            if given := ", ".join(filter(None, [arguments, caption if group is named else ""])):
                pieces.insert(0, _Code([f"{self._knit}.next_chunk({given})"], _HIDDEN))
            yield _Section(group, pieces)

    def _claim_label(self, given: str) -> str:
        label = re.sub(r"[^\w-]+", "-", given)
        label = f"{self._cited[given]}-{label}" if given in self._cited else label
        while label in self._labels:
            label += "-2"
        self._labels.add(label)
        return label

    def _split_inline(
        self, statements: Sequence[TranslatedStatement]
    ) -> tuple[list[str], list[str]]:
        """The lines to run before some prose, and an expression for each piece of inline code."""
        written = [
            (one, self.t.readings.checked("\n".join(cell_lines([one])))) for one in statements
        ]
        inline = [code for one, code in written if one.instruction.role is Role.INLINE]
        if all(_INLINE_CALL.match(code) and not {"\n", "`", "#"} & set(code) for code in inline):
            return [
                code for one, code in written if one.instruction.role is not Role.INLINE
            ], inline
        # Quarto takes only an expression. If one piece needs more, all run first, in their order.
        lines, expressions = [], list[str]()
        for one, code in written:
            if one.instruction.role is Role.INLINE:
                name = self.t.names.fresh(f"inline_{len(expressions) + 1}")
                expressions.append(f"r.inline({name})")
                if not _INLINE_CALL.match(code):
                    lines.append(f"{name} = None")
                code = "\n".join(_INLINE_CALL.sub(rf"\1{name} = (", x) for x in code.split("\n"))
            lines.append(code)
        return lines, expressions

    def _write_prose(self, text: str, statements: list[TranslatedStatement]) -> list[str | _Code]:
        lines, expressions = self._split_inline(statements)
        extents = [
            one.instruction.extent for one in statements if one.instruction.role is Role.INLINE
        ]
        pieces, position = list[str](), 0
        for (start, end), expression in zip(extents, expressions, strict=True):
            # Two pieces of code that touch would make one.
            between = self._disarm(text[position:start]) or ("<!-- -->" if pieces else "")
            pieces += [between, f"`{{python}} {expression}`"]
            position = end
        text = _convert_foreign_chunks("".join([*pieces, self._disarm(text[position:])]))
        text = _REFERENCE.sub(lambda found: f"[-@{_PREFIXES[found[1]]}-{found[2]}]", text)
        # A marker would end a comment that holds chunks, so each stretch of prose closes its own.
        text = f"<!--\n{text}" if self._is_in_comment else text
        outside_code = re.sub(r"(`+).+?\1", "", text, flags=re.S)
        self._is_in_comment = outside_code.rfind("<!--") > outside_code.rfind("-->")
        text = f"{text}\n-->" if self._is_in_comment else text
        text = re.sub(r"\A\s*<!--\s*-->|<!--\s*-->\s*\Z", "", text)
        before: list[str | _Code] = [_Code(lines, _HIDDEN)] if lines else []
        return [*before, text.strip("\n")] if text.strip() else before

    def _disarm(self, text: str) -> str:
        """Text in which nothing is taken for a marker, or for inline code in Python."""
        text = PYTHON_INLINE.sub(r"`{{python}} \1`", text)
        return re.sub(r"^<!-- (?=%% |cell -->)", "<!--  ", text, flags=re.M)

    def _write_header(self, statements: list[TranslatedStatement]) -> Iterator[_Code]:
        """The parameters, then the fields of the front matter that hold inline code."""
        lines, expressions = self._split_inline(statements)
        if lines and (
            split := _split_parameters(lines[0], {self._knit, *self.t.surroundings.setup})
        ):
            yield _Code(split[0], {"tags": ["parameters"], **_HIDDEN})
            lines[0] = split[1]
        if late := document_options.find_late_fields(self.script):
            lines.append(f"{self._knit}.set_metadata({_write_fields(expressions, late)})")
        if lines:
            shown = {"echo": False, "include": True, "output": "asis"}
            yield _Code(lines, shown if late else _HIDDEN)

    def _lay_out(self, sections: list[_Section]) -> str:
        chunks = [one for section in sections for one in section.pieces if isinstance(one, _Code)]
        source = [["# %%", *chunk.lines] for chunk in chunks]
        formatted = iter(read_twin(format_code(self.t, source, _LINE_LENGTH)).cells[1:])
        pieces = []
        for section in sections:
            if section is not sections[0]:
                title = mark_statements(section.statements) if section.statements else ""
                pieces.append(MARKDOWN.template.format(title.removeprefix("# %% ")))
            for piece in section.pieces:
                if isinstance(piece, _Code):
                    # A first comment that starts with a bar would be read as an option.
                    code = re.sub(r"\A(?=#\s*\|)", "# ", next(formatted).body.strip("\n"))
                    piece = fence("\n".join([*write_option_lines(piece.options), code]))
                pieces.append(piece)
        return (
            "\n\n".join(pieces).replace('#| tags: ["parameters"]', "#| tags: [parameters]") + "\n"
        )


def _append(sections: list[_Section], section: _Section) -> None:
    """A marker cannot part the statements of one line, such as those of an included file."""
    if not (section.pieces or section.statements):
        return
    at = next((at for at in reversed(range(len(sections))) if sections[at].statements), None)
    sections.append(section)
    if at is not None and section.statements:
        home = sections[at]
        if home.statements[-1].instruction.line == section.statements[0].instruction.line:
            home.statements = [*home.statements, *section.statements]
            home.pieces += [piece for later in sections[at + 1 :] for piece in later.pieces]
            del sections[at + 1 :]


def _write_caption(caption: TranslatedStatement | None) -> str:
    """The argument for a caption that is computed, as in knitr, once its chunk has run."""
    if not caption or caption.findings.gaps or caption.modules or len(caption.lines) != 1:
        return ""
    return f"fig_cap=lambda: {_INLINE_CALL.sub('(', caption.lines[0])}"


def _draws(statement: TranslatedStatement) -> bool:
    calls = (node for node in walk(statement.instruction.node) if isinstance(node, Call))
    return any(traits(function_name(node) or "").effect == "plot" for node in calls)


def _split_chunk(
    statements: list[TranslatedStatement], has_caption: bool, is_script: bool
) -> list[list[TranslatedStatement]]:
    """A chunk stays whole unless a verdict needs a cell. A figure ends with its chunk."""
    drawing = [at for at, one in enumerate(statements) if _draws(one)]
    within_figures = range(drawing[0] + 1, drawing[-1] + 1) if drawing else range(0)
    paragraphs = [Paragraph()]
    for at, one in enumerate(statements):
        current = paragraphs[-1]
        if is_script:
            may_end = current.ends_before(one) and at not in within_figures
        else:
            may_end = not (has_caption or drawing) and current.is_overwritten_by(one)
        if (may_end or current.must_end_before(one)) and not current.shares_line(one):
            paragraphs.append(Paragraph())
        paragraphs[-1].add(one)
    return [paragraph.statements for paragraph in paragraphs]


def _convert_foreign_chunks(text: str) -> str:
    """Prose in which the chunks of other languages are listings, and so do not run."""
    pieces = []
    for part in split_chunks(number_lines(text, "")):
        if not isinstance(part, Fenced) or part.engine in _DIAGRAMS:
            pieces.append(join_lines(part.lines if isinstance(part, Fenced) else part))
        elif part.engine in _WRAPPERS:
            opening, closing = _WRAPPERS[part.engine]
            pieces += [opening, _escape_chunks(join_lines(part.code)), closing]
        elif part.engine != "comment":
            pieces.append(fence(_escape_chunks(join_lines(part.code)), part.engine))
    return "\n".join(pieces)


def _escape_chunks(text: str) -> str:
    """Quarto shows a chunk that has doubled braces, and does not run it."""
    return re.sub(r"^([\t >]*`{3,}\s*)(\{\w.*\})", r"\1{\2}", text, flags=re.M)


def _split_parameters(code: str, taken: set[str]) -> tuple[list[str], str] | None:
    """`params = r.list(n=1)` as `n = 1`, which Quarto's -P replaces, and `params = r.list(n=n)`."""
    found = ast.parse(code).body[0].value if code.startswith("params = r.list(") else None  # type: ignore[attr-defined]
    if not isinstance(found, ast.Call) or found.args:
        return None
    names = [keyword.arg or "" for keyword in found.keywords]
    if any(name in taken or name != variable_name(name) for name in names):
        return None
    assignments = [f"{one.arg} = {ast.unparse(one.value)}" for one in found.keywords]
    return assignments, f"params = r.list({', '.join(f'{name}={name}' for name in names)})"


def _write_fields(expressions: list[str], fields: dict[str, Any]) -> str:
    """The fields as a Python dict. `expressions` stand in turn for their inline code."""
    waiting = iter(expressions)

    def write(value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{string(str(k))}: {write(v)}" for k, v in value.items()) + "}"
        if isinstance(value, list):
            return f"[{', '.join(map(write, value))}]"
        texts = QUARTO_INLINE.split(str(value))[:: QUARTO_INLINE.groups + 1]
        pieces = [string(texts[0])]
        for text in texts[1:]:
            pieces += [next(waiting, '""'), string(text)]
        return " + ".join(piece for piece in pieces if piece != '""') or '""'

    return write(fields)
