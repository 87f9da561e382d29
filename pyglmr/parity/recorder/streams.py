"""What a side's process writes, read back step by step and free of this machine's paths."""

from __future__ import annotations

import io
import os
import re
import sys
from pathlib import Path

from pyglmr.parity.recording import CellStep, Step
from pyglmr.parity.values import Value

# Longer vectors of text are data, and are not searched for paths.
_MOST_PATHS = 100
# How `try` starts the text of an error.
_TRIED = ("Error in ", "Error : ")


class _Messages(io.TextIOWrapper):
    """Standard error. It remembers what R or Python wrote, and not a compiled library's noise."""

    written: list[str]

    def write(self, text: str) -> int:
        self.written.append(text)
        return super().write(text)


class Streams:
    """Sends the process's standard output and error to two files."""

    def __init__(self, stdout: Path, stderr: Path, temporary: Path) -> None:
        self.temporary = temporary
        # Where the side's view of the files keeps what it writes.
        self.mirror = temporary.with_name("view")
        self._output = io.TextIOWrapper(_redirect(1, stdout), "utf-8", "replace", "\n")
        self._messages = _Messages(_redirect(2, stderr), "utf-8", "replace", "\n", True)
        self._messages.written = []
        sys.stdout, sys.stderr = self._output, self._messages
        self._reader = stdout.open("rb")
        self._temporary_file = re.compile(_spellings(temporary) + r"(?:[/\\]+[\w.-]*)*")
        self._mirror = re.compile(_spellings(self.mirror))
        self._folder = re.compile(_spellings(Path.cwd()) + r"(?![\w.-])")
        self._is_root = len(Path.cwd().parts) == 1

    def finish(self, step: Step) -> None:
        """Give a step what was written since the last one."""
        self._output.flush()
        step.text = self.portable(self._reader.read().decode(errors="replace"))
        step.messages, step.tried = self._read_messages()
        step.notes = [self.portable(note) for note in step.notes]
        step.warnings = [self.portable(warning) for warning in step.warnings]
        if isinstance(step, CellStep):
            step.r_warnings = [self.portable(warning) for warning in step.r_warnings]
        step.error = step.error and self.portable(step.error)
        for value in (*step.printed, *step.assigned.values()):
            self.make_portable(value)

    def _read_messages(self) -> tuple[str, list[str]]:
        texts, self._messages.written = self._messages.written, []
        messages, tried = [], [""]
        for text in texts:
            # Python's `print` writes the end of the line apart.
            if text == "\n" and tried[-1] and not tried[-1].endswith("\n"):
                tried[-1] += text
            elif text.startswith(_TRIED) and " : " in text:
                tried.append(text)
            else:
                messages.append(text)
        return self.portable("".join(messages)), [self.portable(text) for text in tried[1:]]

    def make_portable(self, value: Value) -> None:
        for part in value.walk():
            if part.kind == "character" and len(part.data) <= _MOST_PATHS:
                part.data[:] = [self.portable(text) for text in part.data]

    def portable(self, text: str) -> str:
        text = self._mirror.sub("", self._temporary_file.sub("<tempfile>", text))
        return text if self._is_root else self._folder.sub("<folder>", text)


def _spellings(path: Path) -> str:
    """On Windows, R writes a path with slashes, or with backslashes, which it prints doubled."""
    return r"(?:/|\\{1,2})".join(map(re.escape, path.as_posix().split("/")))


def _redirect(descriptor: int, path: Path) -> io.BufferedWriter:
    os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), descriptor)
    return io.BufferedWriter(io.FileIO(descriptor, "w", closefd=False))
