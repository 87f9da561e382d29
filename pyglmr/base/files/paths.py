"""Names of files and folders."""

from __future__ import annotations

import io
import os
import posixpath
import secrets
import tempfile as temporary
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyglmr.base.files.sources import MAP_HINT, fetched, location, text_of
from pyglmr.base.files.writing import deliver
from pyglmr.base.vectors.coercion import cycled, strings
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.values import pack
from pyglmr.core.vector import Vector


def _texts(paths: Any) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, os.PathLike) else strings(paths)


def _each(function: Callable[[Any], Any], paths: Any, dtype: type = object) -> Any:
    values: Any = np.array([function(path) for path in paths], dtype)
    return pack(Vector(values, scalar=len(values) == 1))


@mirrors("base", "file.path")
def file_path(*parts: Any, fsep: str = "/") -> Any:
    columns = [np.array(_texts(part), object) for part in parts]
    count = max(map(len, columns), default=0) if all(map(len, columns)) else 0
    return _each(fsep.join, zip(*(cycled(column, count) for column in columns), strict=True))


@mirrors("base", "basename")
def basename(path: Any) -> Any:
    return _each(lambda text: posixpath.basename(text.rstrip("/")), _texts(path))


@mirrors("base", "dirname")
def dirname(path: Any) -> Any:
    return _each(
        lambda text: text and (posixpath.dirname(text.rstrip("/") or "/") or "."), _texts(path)
    )


@mirrors("base", "file.exists")
def file_exists(*paths: Any) -> Any:
    listed = [text for path in paths for text in _texts(path)]
    return _each(lambda text: bool(text) and Path(text).expanduser().exists(), listed, bool)


@mirrors("base", "dir.create")
def dir_create(path: Any, showWarnings: bool = True, recursive: bool = False) -> bool:
    try:
        Path(location(path)).expanduser().mkdir(parents=recursive)
    except OSError as error:
        exists = isinstance(error, FileExistsError)
        if showWarnings:
            warn(
                f"'{path}' already exists"
                if exists
                else f"cannot create dir '{path}', reason '{error.strerror}'"
            )
        return False
    return True


@mirrors("base", "getwd")
def getwd() -> str:
    return Path.cwd().as_posix()


@mirrors("base", "setwd")
def setwd(dir: Any) -> str:
    """Change the working folder, and return the former one."""
    previous = getwd()
    try:
        os.chdir(Path(location(dir)).expanduser())
    except OSError as error:
        raise PyglmrError(
            f"cannot change working directory to '{dir}': {error.strerror}. {MAP_HINT}"
        ) from None
    return previous


@cache
def _scratch() -> temporary.TemporaryDirectory[str]:
    return temporary.TemporaryDirectory(prefix="pyglmr")


@mirrors("base", "tempdir")
def tempdir() -> str:
    """A folder that is removed when the program ends."""
    return Path(_scratch().name).as_posix()


@mirrors("base", "tempfile")
def tempfile(pattern: str = "file", tmpdir: Any = None, fileext: str = "") -> str:
    return f"{tempdir() if tmpdir is None else tmpdir}/{pattern}{secrets.token_hex(6)}{fileext}"


@mirrors("base", "url", "file", "gzfile")
def url(description: Any) -> str:
    """The address or the path itself, which every reader takes."""
    return location(description)


@mirrors("base", "textConnection")
def text_connection(object: Any) -> io.BytesIO:
    return io.BytesIO(text_of(None, object).data)


@mirrors("utils", "download.file")
def download_file(url: str, destfile: Any, *, quiet: bool = False, mode: str = "w") -> None:
    if mode not in ("w", "wb", "a", "ab"):
        raise PyglmrError(f"invalid 'mode' argument: {mode!r}")
    deliver(fetched(url), destfile, append=mode.startswith("a"))
