"""Say so if R dies. It takes this process with it, so another one has to tell."""

from __future__ import annotations

import mmap
import subprocess
import sys
import tempfile
from functools import cache

_SIZE = 1024
# Its input ends with this process. Its output is the file that says what R was running.
_PROGRAM = f"""
import os, signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
os.read(0, 1)
os.lseek(1, 0, 0)
if place := os.read(1, {_SIZE}).partition(bytes(1))[0]:
    os.write(2, b"pyglmr: R died, and Python with it, while running " + place + os.linesep.encode())
"""


@cache
def _start() -> tuple[mmap.mmap, subprocess.Popen[bytes]]:
    with tempfile.TemporaryFile() as file:
        file.truncate(_SIZE)
        command = [sys.executable, "-I", "-S", "-c", _PROGRAM]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=file)
        return mmap.mmap(file.fileno(), _SIZE), process


def mark(place: str) -> None:
    """Note what R is running. An empty text says that it runs nothing."""
    note = place.encode(errors="replace")[: _SIZE - 1] + b"\0"
    _start()[0][: len(note)] = note
