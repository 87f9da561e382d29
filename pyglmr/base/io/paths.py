"""Names of files and folders."""

from __future__ import annotations

import io
import ntpath
import os
import posixpath
import secrets
import tempfile as temporary
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyglmr.base.argument_types import PathLike, PathsLike, TextLike
from pyglmr.base.io.sources import MAP_HINT, fetch_bytes, location, text_of
from pyglmr.base.vectors.coercion import cycle_array, strings
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.safe_writes import Gzipped, expand_path, is_windows, write_bytes
from pyglmr.core.values import pack
from pyglmr.core.vector import Vector


def path_texts(paths: Any) -> list[str]:
    """A path, or a vector of them, as a list of texts."""
    return [os.fspath(paths)] if isinstance(paths, os.PathLike) else strings(paths)


def map_paths(function: Callable[[Any], Any], paths: Any, dtype: type = object) -> Any:
    """A vector of what `function` gives for each path."""
    values: Any = np.array([function(path) for path in paths], dtype)
    return pack(Vector(values, scalar=len(values) == 1))


@mirrors("base", "file.path")
def file_path(*parts: PathsLike, fsep: str = "/") -> Any:
    """The parts of a path, joined item by item."""

    def join(items: tuple[str, ...]) -> str:
        path = fsep.join(items)
        # Windows takes a separator at the end of a root only.
        if is_windows() and len(ntpath.splitdrive(path)[1]) > 1 and path[-1] in "/\\":
            return path[:-1]
        return path

    columns = [np.array(path_texts(part), object) for part in parts]
    count = max(map(len, columns), default=0) if all(map(len, columns)) else 0
    return map_paths(join, zip(*(cycle_array(column, count) for column in columns), strict=True))


def _split_path(path: str) -> tuple[str, str]:
    """The folder and the last name. On Windows a backslash separates too, and a drive is a root."""
    if path.startswith("~"):
        path = expand_path(path).as_posix()
    root = ""
    if is_windows():
        if path.startswith("\\\\") or path[1:2] == ":":
            root, path = path[:2], path[2:]
        path = path.replace("\\", "/")
    folder, name = posixpath.split(path.rstrip("/") or path[:1])
    return root + folder or ("." if path else ""), name


@mirrors("base", "basename")
def basename(path: PathsLike) -> Any:
    """The last name of each path."""
    return map_paths(lambda text: _split_path(text)[1], path_texts(path))


@mirrors("base", "dirname")
def dirname(path: PathsLike) -> Any:
    """Each path without its last name."""
    return map_paths(lambda text: _split_path(text)[0], path_texts(path))


@mirrors("base", "file.exists")
def file_exists(*paths: PathsLike) -> Any:
    """Whether each path names a file or a folder that exists."""
    listed = [text for path in paths for text in path_texts(path)]
    return map_paths(lambda text: bool(text) and expand_path(text).exists(), listed, bool)


@mirrors("base", "dir.create", invisible=True, effect="session", returns="flag")
def dir_create(path: PathLike, showWarnings: bool = True, recursive: bool = False) -> bool:
    """Make a folder, with its parents if `recursive` is set, and say whether it was made."""
    try:
        expand_path(location(path)).mkdir(parents=recursive)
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


@mirrors("base", "getwd", returns="string")
def getwd() -> str:
    """The working folder, written with forward slashes."""
    return Path.cwd().as_posix()


@mirrors("base", "setwd", invisible=True, effect="session", returns="string")
def setwd(dir: PathLike) -> str:
    """Change the working folder, and return the former one."""
    previous = getwd()
    try:
        os.chdir(expand_path(location(dir)))
    except OSError as error:
        raise PyglmrError(
            f"cannot change working directory to '{dir}': {error.strerror}. {MAP_HINT}"
        ) from None
    return previous


@cache
def _scratch() -> temporary.TemporaryDirectory[str]:
    return temporary.TemporaryDirectory(prefix="pyglmr")


@mirrors("base", "tempdir", returns="string")
def tempdir() -> str:
    """A folder that is removed when the program ends."""
    return Path(_scratch().name).as_posix()


@mirrors("base", "tempfile", returns="string")
def tempfile(pattern: str = "file", tmpdir: PathLike | None = None, fileext: str = "") -> str:
    """A random name for a file, in `tempdir()` by default. The file is not made."""
    return f"{tempdir() if tmpdir is None else tmpdir}/{pattern}{secrets.token_hex(6)}{fileext}"


@mirrors("base", "url", "file", returns="string")
def url(description: PathLike) -> str:
    """The address or the path itself, which every reader takes."""
    return location(description)


@mirrors("base", "gzfile", returns="string")
def gzfile(description: PathLike) -> str:
    """The path, marked so that what is written to it is packed by gzip."""
    return Gzipped(location(description))


@mirrors("base", "textConnection")
def text_connection(object: TextLike) -> io.BytesIO:
    """Lines of text as an open file, which any reader takes."""
    return io.BytesIO(text_of(None, object).data)


@mirrors("utils", "download.file", invisible=True, effect="file")
def download_file(url: str, destfile: PathLike, *, quiet: bool = False, mode: str = "w") -> None:
    """Copy what an address holds to `destfile`, or to its end if `mode` is "a" or "ab"."""
    if mode not in ("w", "wb", "a", "ab"):
        raise PyglmrError(f"invalid 'mode' argument: {mode!r}")
    write_bytes(fetch_bytes(url), location(destfile), append=mode.startswith("a"))


@mirrors("base", "dir.exists", returns="flag")
def dir_exists(paths: PathLike) -> bool:
    """Whether the path names a folder that exists."""
    return Path(location(paths)).expanduser().is_dir()


@mirrors("base", "normalizePath")
def normalize_path(path: PathsLike, winslash: str = "\\", mustWork: bool | None = None) -> Any:
    """Each path made absolute, with its links followed.

    One that names nothing is an error if `mustWork`, and by default a warning.
    """

    def normalise(numbered: tuple[int, str]) -> str:
        number, text = numbered
        if not (exists := (found := expand_path(text)).exists()):
            complaint = f'path[{number}]="{text}": No such file or directory'
            if mustWork is True:
                raise PyglmrError(complaint)
            if mustWork is not False:
                warn(complaint)
        if is_windows():
            return str(found.resolve()).replace("\\", winslash)
        # Elsewhere, R leaves such a path as it is.
        return str(found.resolve()) if exists else text

    return map_paths(normalise, enumerate(path_texts(path), 1))
