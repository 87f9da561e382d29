"""Follow knitr through a notebook, and write down the statements that it runs."""

from __future__ import annotations

import itertools
import os
from dataclasses import replace
from pathlib import Path
from typing import TypeGuard

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.blocks import (
    CHUNK_EVAL,
    FOLDER,
    GOES_ON,
    ROOT,
    RUN,
    Chunk,
    Instruction,
    Prose,
    Role,
)
from pyglmr.syntax.chunk_code import (
    apply_inline_hook,
    chunk_instructions,
    inline_instructions,
    make_failing_statement,
    make_implied_statement,
    parse_lines,
    pick_statements,
    replace_exits,
)
from pyglmr.syntax.chunk_options import (
    Options,
    Unsettled,
    are_numbers,
    called_name,
    is_flag,
    known_texts,
    known_values,
    named_arguments,
    plain_options,
    read_options,
)
from pyglmr.syntax.deparser import deparse
from pyglmr.syntax.knitr_state import (
    Leftover,
    chunk_hooks,
    find_exits,
    find_set_up,
    named_files,
    panel_setting,
    read_setting,
    refuse_conditional_settings,
)
from pyglmr.syntax.literals import constant
from pyglmr.syntax.markdown import (
    INLINE,
    QUARTO_INLINE,
    Fenced,
    Line,
    find_front_matter,
    join_lines,
    split_chunks,
)
from pyglmr.syntax.notebook_files import Sources
from pyglmr.syntax.parser import Program
from pyglmr.syntax.quarto_settings import QuartoSettings
from pyglmr.syntax.tree import Call, Constant, Node, Symbol, walk

# The engines whose chunks compute nothing: they are text, styles or diagrams.
_INERT_ENGINES = frozenset(
    [
        "asis",
        "verbatim",
        "comment",
        "embed",
        "block",
        "block2",
        "highlight",
        "css",
        "sass",
        "scss",
        "js",
        "ojs",
        "dot",
        "mermaid",
        "tikz",
        "theorem",
        "lemma",
        "corollary",
        "proposition",
        "conjecture",
        "definition",
        "example",
        "exercise",
        "hypothesis",
        "proof",
        "remark",
        "solution",
    ]
)


class Knitter:
    """Gathers `blocks`. What knitr does between statements becomes statements too."""

    def __init__(self, sources: Sources, settings: QuartoSettings, is_quarto: bool) -> None:
        self.blocks: list[Prose | Chunk] = []
        self.sources, self.defaults = sources, dict(settings.chunk_defaults)
        self._inline = QUARTO_INLINE if is_quarto else INLINE
        self._numbers = itertools.count(1)
        # The statements of the block at hand, and the conditions on which they run.
        self._made: list[Instruction] = []
        self._guards: tuple[str, ...] = ()
        self._flags: set[str] = set()
        # The variables that a call of `knit_exit` may have made false.
        self._exits: tuple[str, ...] = ()
        self._has_ended = False
        self._hooks: set[str] = set()
        # The code of the notebook's own function for writing inline values, if it has one.
        self._inline_hook = ""
        # The folder in which code runs: `root.dir` if it is set, or else that of the file.
        self._root, self._root_names = settings.root, known_values(settings.root)
        self._file_folder = "."
        self._entered: Node | None = None
        self._moves, self._panels = Leftover({"setwd"}), Leftover({"layout"})
        self._keeps_panels = False

    def knit(self, lines: list[Line]) -> None:
        parts = [
            (part, read_options(part) if _is_active(part) else {}) for part in split_chunks(lines)
        ]
        for part, options in parts:
            if isinstance(part, Fenced):
                self.sources.add_chunk(part, options)
        for part, options in parts:
            if self._has_ended:
                return
            if isinstance(part, Fenced):
                self._knit_chunk(part, options)
            else:
                self.knit_prose(part)

    def knit_prose(self, lines: list[Line], first: str = "") -> None:
        """`first` is a statement that runs before the code in the prose."""
        text = join_lines(lines)
        if not text.strip():
            return
        if first:
            self._made.append(make_implied_statement(first, lines[0].at))
        if instructions := list(inline_instructions(lines, self._inline)):
            self._enter_folder(instructions[0].line)
            self._run([apply_inline_hook(one, self._inline_hook) for one in instructions])
        self.blocks.append(Prose(text, lines[0].at, lines[-1].at, self._take()))

    def _knit_chunk(self, chunk: Fenced, own: Options) -> None:
        whole = Prose(join_lines(chunk.lines), chunk.fence.at, chunk.lines[-1].at)
        if not _is_active(chunk):
            self.blocks.append(whole)
            return
        options, outer = self.defaults | own, self._guards
        try:
            options = self.defaults | self.sources.inherited(options) | own
            condition = options.get("eval")
            if condition is not None and known_values(condition) is None:
                self._enter_folder(chunk.fence.at)
                self._guards = tuple(dict.fromkeys([*outer, self._flag(condition, chunk.fence.at)]))
            self._run_chunk(chunk, options, own, whole)
        except (Unsettled, PyglmrError) as error:
            # A chunk that may never run is allowed to be at fault.
            if isinstance(error, PyglmrError) and not (self._guards or self._exits):
                raise
            if not is_flag(options.get("eval"), False):
                self._add(
                    make_failing_statement(
                        str(error), chunk.fence.text.strip("` \t>"), chunk.fence.at
                    )
                )
            self.blocks.append(replace(whole, instructions=self._take()))
        finally:
            self._guards = outer

    def _run_chunk(self, chunk: Fenced, options: Options, own: Options, whole: Prose) -> None:
        at, engine = chunk.fence.at, (known_texts(options, "engine") or [chunk.engine])[0]
        is_r, is_skipped = engine in ("r", "R"), is_flag(options.get("eval"), False)
        if not is_r and not is_skipped and engine not in _INERT_ENGINES:
            raise Unsettled(f"the chunk is in {engine}, and pyglmr runs only chunks of R")
        if not is_r:
            self.blocks.append(whole)
        elif is_skipped:
            self._add_chunk(chunk.code, chunk, options)
        elif children := known_texts(options, "child"):
            self._knit_children(children, own, chunk.fence)
        else:
            self._enter_folder(at)
            self._refuse_side_effects(options, chunk.fence)
            code = self.sources.code_of(chunk, options)
            may_fail = is_flag(options.get("error"), True) or known_values(
                options.get("error")
            ) == [0]
            program = parse_lines(code, chunk.fence, may_fail)
            instructions = chunk_instructions(code, program, may_fail)
            positions = known_values(options.get("eval"))
            if positions and are_numbers(positions):
                instructions = pick_statements(instructions, program, positions)
            if instructions and self._panels.take() and not self._keeps_panels:
                self._made.append(make_implied_statement("par(mfrow = c(1, 1))", at))
            self._run(instructions)
            self._add_chunk(code, chunk, options, program)

    def _add_chunk(
        self, code: list[Line], chunk: Fenced, options: Options, program: Program | None = None
    ) -> None:
        first, last = (code[0].at, code[-1].at) if code else (chunk.fence.at, chunk.fence.at)
        text, plain = join_lines(code), plain_options(options)
        self.blocks.append(Chunk(text, first, last, plain, self._take(), program, options))

    def _refuse_side_effects(self, options: Options, fence: Line) -> None:
        for name in sorted(options.keys() & {"R.options", *self._hooks}):
            if known_values(options[name]) != []:
                reason = f"knitr runs code of its own around a chunk with the option `{name}`"
                self._add(
                    make_failing_statement(reason, f"{name} = {deparse(options[name])}", fence.at)
                )

    def _knit_children(self, names: list[str], own: Options, fence: Line) -> None:
        """The chunk's options are the defaults of its children, and only theirs."""
        self._locate()
        paths = [self.sources.find(name, fence) for name in names]
        lent = {name: value for name, value in own.items() if name not in ("child", "label")}
        if "eval" in lent:
            lent["eval"] = constant(True)
        before, folder = dict(self.defaults), self._file_folder
        self.defaults |= lent
        try:
            for path in paths:
                self._file_folder = _relative(path.parent, self.sources.home)
                with self.sources.pulling(path, fence):
                    lines = self.sources.read(path, fence)
                    self.knit(lines[find_front_matter(join_lines(lines))[1] :])
        finally:
            self._file_folder = folder
            self.defaults = {k: v for k, v in self.defaults.items() if k not in lent}
            self.defaults |= {k: v for k, v in before.items() if k in lent}
        if self._made:
            self.blocks.append(Prose("", fence.at, fence.at, self._take()))

    def _flag(self, condition: Node, at: int) -> str:
        """The hidden variable that says whether `eval = condition` lets a chunk run."""
        if isinstance(condition, Symbol) and condition.name in self._flags:
            return condition.name
        self._flags.add(name := f"{RUN}{next(self._numbers)}")
        self._add(
            make_implied_statement(f"{name} <- {CHUNK_EVAL}({deparse(condition)})", at, Role.HIDDEN)
        )
        return name

    def _locate(self) -> Node | None:
        """The folder that code is to run in, unless it is the notebook's."""
        names = [self._file_folder] if self._root is None else self._root_names
        is_known = names is not None and len(names) == 1 and isinstance(names[0], str)
        name = names[0] if names and is_known else None
        self.sources.enter(name)
        if name == ".":
            return None
        return constant(self._file_folder) if self._root is None else self._root

    def _enter_folder(self, at: int) -> None:
        """knitr starts each chunk in the same folder, wherever the last one went."""
        wanted, has_moved = self._locate(), self._moves.take()
        if has_moved or wanted != self._entered:
            codes = [FOLDER] if has_moved or self._entered else []
            codes += [deparse(wanted)] if wanted else []
            # Under no guard: what follows counts on it, whether or not this chunk runs.
            self._made += [make_implied_statement(f"setwd({code})", at) for code in codes]
        self._entered = wanted

    def _run(self, instructions: list[Instruction]) -> None:
        """Add a block's statements. One that calls `knit_exit` lets the others finish."""
        exits: list[str] = []
        for instruction in instructions:
            self._note_effects(instruction.node)
            try:
                if called_name(instruction.node) == "knit_exit" and not self._guards:
                    self._has_ended = True
                    self._add(replace(instruction, role=Role.KNITR))
                elif calls := list(find_exits(instruction.node)):
                    exits.append(f"{GOES_ON}{next(self._numbers)}")
                    self._made.append(
                        make_implied_statement(
                            f"{exits[-1]} <- TRUE", instruction.line, Role.HIDDEN
                        )
                    )
                    self._add(replace_exits(instruction, calls, exits[-1]))
                else:
                    self._run_statement(instruction)
            except Unsettled as error:
                refusal = make_failing_statement(str(error), instruction.source, instruction.line)
                self._add(
                    replace(refusal, is_implied=instruction.is_implied, origin=instruction.origin)
                )
                self.sources.has_unknown_labels |= "read_chunk" in instruction.source
        self._exits += tuple(exits)

    def _run_statement(self, instruction: Instruction) -> None:
        node, at = instruction.node, instruction.line
        setting = read_setting(node)
        is_reading = called_name(node) == "read_chunk"
        if self._guards or not (setting or is_reading):
            refuse_conditional_settings(node)
        if is_reading:
            self._read_chunk(node, Line("", self.sources.name, at, at))
        for call in find_set_up(node) if setting else ():
            self._add(make_implied_statement(deparse(call), at))
        self._add(replace(instruction, role=Role.KNITR) if setting or is_reading else instruction)
        name, options = setting or ("", {})
        if name == "opts_chunk$set":
            self.defaults |= options
            if "eval" in options and known_values(options["eval"]) is None:
                self.defaults["eval"] = Symbol(self._flag(options["eval"], at))
        elif name == "opts_knit$set":
            self._set_knit_options(options, at)
        elif name == "knit_hooks$set":
            self._hooks |= chunk_hooks(options)
            if "inline" in options:
                self._inline_hook = instruction.program.source(options["inline"])

    def _set_knit_options(self, options: Options, at: int) -> None:
        self._keeps_panels |= any(
            is_flag(options.get(x), True) for x in ("global.par", "global.device")
        )
        if (root := options.get("root.dir")) is None:
            return
        self._root_names = known_values(root)
        is_at_home = self._entered is None and not self._moves.is_pending
        if isinstance(root, Constant):
            self._root = None if root.value is None else root
        elif self._root_names and len(self._root_names) == 1 and is_at_home:
            self._root = constant(self._root_names[0])
        else:
            self._root = Symbol(f"{ROOT}{next(self._numbers)}")
            self._add(
                make_implied_statement(f"{self._root.name} <- {deparse(root)}", at, Role.HIDDEN)
            )

    def _read_chunk(self, node: Node, by: Line) -> None:
        operands = node.operands if isinstance(node, Call) else []
        if len(operands) != 1 or named_arguments(node).keys() - {"path"}:
            raise Unsettled("pyglmr follows `read_chunk` only when it is given a path alone")
        for name in known_texts({"path": operands[0]}, "path"):
            self.sources.add_sections(self.sources.read(self.sources.find(name, by), by))

    def _note_effects(self, node: Node) -> None:
        self.sources.written |= named_files(node)
        self._moves.note(node, self._sources_a_move(node))
        if panel_setting(node) == [1, 1] and not self._guards:
            self._panels.take()
        else:
            self._panels.note(node, any(panel_setting(part) != [] for part in walk(node)))

    def _sources_a_move(self, node: Node) -> bool:
        """Whether it runs a script that may change the working directory."""
        if not (isinstance(node, Call) and called_name(node) == "source" and node.operands):
            return False
        names = known_values(node.operands[0]) or []
        return any(self.sources.mentions(str(name), "setwd") for name in names)

    def _add(self, instruction: Instruction) -> None:
        self._made.append(replace(instruction, guards=self._exits + self._guards))

    def _take(self) -> tuple[Instruction, ...]:
        made, self._made = self._made, []
        return tuple(made)


def _is_active(part: list[Line] | Fenced) -> TypeGuard[Fenced]:
    """Whether it is a chunk that may compute something."""
    return isinstance(part, Fenced) and part.engine not in _INERT_ENGINES


def _relative(folder: Path, home: Path) -> str:
    try:
        return Path(os.path.relpath(folder, home)).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return folder.as_posix()
