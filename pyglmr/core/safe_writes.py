"""Files that are written whole or not at all."""

from __future__ import annotations

import gzip
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyglmr.core.conditions import PyglmrError


class Gzipped(str):
    """The name of a file whose content gzip packs, as R's `gzfile` gives it."""

    __slots__ = ()


def is_windows() -> bool:
    """Whether paths follow Windows' rules."""
    return sys.platform == "win32"


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without an error."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise PyglmrError(f"cannot open file '{path}': its folder does not exist")
    # Beside its target, the draft is on the same drive, so one rename puts it in place.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pyglmr-") as folder:
        draft = Path(folder, path.name)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def expand_path(file: str | os.PathLike[str]) -> Path:
    """The path that R opens for a name, which may start with `~`."""
    name = os.fspath(file)
    if is_windows() and name[:2] in ("~", "~/", "~\\"):
        # On Windows, R's home is the user's Documents folder, and Python's is the one above.
        home = os.environ.get("R_USER") or os.environ.get("HOME") or Path.home() / "Documents"
        return Path(home, name[2:])
    # Unlike Path.expanduser, this leaves alone a name such as Excel's "~$book.xlsx".
    return Path(os.path.expanduser(name))  # noqa: PTH111


def write_bytes(data: bytes, file: str | os.PathLike[str], append: bool = False) -> None:
    """Write the whole file or none of it. Naming a file asks for it to be replaced, as in R."""
    path = expand_path(file)
    data = gzip.compress(data, 6, mtime=0) if isinstance(file, Gzipped) else data
    try:
        if append or (path.exists() and not path.is_file()):
            with path.open("ab") as stream:
                stream.write(data)
        elif path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(0, "Permission denied")
        else:
            with replace_atomically(path) as draft:
                draft.write_bytes(data)
    except OSError as error:
        raise PyglmrError(
            "cannot open the connection", detail=f"cannot open file '{file}': {error.strerror}"
        ) from None


def write_text(
    text: str, file: str | os.PathLike[str], append: bool = False, encoding: str = "utf-8"
) -> None:
    """Write text with the system's line ends, as R does."""
    write_bytes(text.replace("\n", os.linesep).encode(encoding), file, append)
