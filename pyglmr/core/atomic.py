"""Files that are written whole or not at all."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyglmr.core.conditions import PyglmrError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without an error."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise PyglmrError(f"cannot open file '{path}': its folder does not exist")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pyglmr-") as folder:
        draft = Path(folder, path.name)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
