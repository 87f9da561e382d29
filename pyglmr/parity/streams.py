"""What a side's process writes, read back step by step and free of this machine's paths."""

from __future__ import annotations

import io
import os
import re
import sys
from pathlib import Path

from pyglmr.parity.recording import Step
from pyglmr.parity.values import Value

# Longer vectors of text are data, and are not searched for paths.
_MOST_PATHS = 100


class Streams:
    """Sends the process's standard output and error to two files."""

    def __init__(self, stdout: Path, stderr: Path, temporary: Path) -> None:
        self.temporary = temporary
        self._writers = [_redirected(1, stdout), _redirected(2, stderr)]
        sys.stdout, sys.stderr = self._writers
        self._readers = [stdout.open("rb"), stderr.open("rb")]
        self._temporary_file = re.compile(re.escape(str(temporary)) + r"(?:[/\\]+[\w.-]*)*")
        self._folder = re.compile(re.escape(str(Path.cwd())) + r"(?![\w.-])")
        self._is_root = len(Path.cwd().parts) == 1

    def finish(self, step: Step) -> None:
        """Give a step what was written since the last one."""
        for writer in self._writers:
            writer.flush()
        texts = [reader.read().decode(errors="replace") for reader in self._readers]
        step.text, step.messages = map(self._portable, texts)
        step.warnings = [self._portable(warning) for warning in step.warnings]
        step.inline = {code: self._portable(text) for code, text in step.inline.items()}
        step.error = step.error and self._portable(step.error)
        for value in (*step.printed, *step.assigned.values()):
            self.make_portable(value)

    def make_portable(self, value: Value) -> None:
        if value.kind == "character" and len(value.data) <= _MOST_PATHS:
            value.data[:] = [self._portable(text) for text in value.data]
        for part in (*value.parts, *value.attributes.values()):
            self.make_portable(part)

    def _portable(self, text: str) -> str:
        text = self._temporary_file.sub("<tempfile>", text)
        return text if self._is_root else self._folder.sub("<folder>", text)


def _redirected(descriptor: int, path: Path) -> io.TextIOWrapper:
    os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), descriptor)
    raw = io.FileIO(descriptor, "w", closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(raw), "utf-8", "replace", newline="\n", line_buffering=descriptor == 2
    )
