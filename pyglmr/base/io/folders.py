"""Listing, copying, renaming and removing files."""

from __future__ import annotations

import glob
import os
import shutil
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from pyglmr.base.argument_types import PathsLike
from pyglmr.base.io.paths import map_paths, path_texts
from pyglmr.base.strings.regex import grepl
from pyglmr.core.catalogue import mirrors
from pyglmr.core.collation import sort_key
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.safe_writes import expand_path, replace_atomically
from pyglmr.core.vector import Array, Integer


def _entries(folder: Path, hidden: bool, recursive: bool, with_folders: bool) -> Iterator[str]:
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.name.startswith(".") and not hidden:
            continue
        is_entered = recursive and entry.is_dir()
        if with_folders or not is_entered:
            yield entry.name
        if is_entered:
            inner = _entries(entry, hidden, recursive, with_folders)
            yield from (f"{entry.name}/{name}" for name in inner)


@mirrors("base", "list.files", "dir")
def list_files(
    path: PathsLike = ".",
    pattern: str | None = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
    include_dirs: bool = False,
) -> Array:
    """The sorted names in a folder, or those that match the regular expression `pattern`."""
    found = []
    for text in filter(None, path_texts(path)):
        folder = expand_path(text)
        names = list(_entries(folder, all_files, recursive, include_dirs))
        if all_files and not recursive and folder.is_dir():
            names += [".", ".."]
        if pattern is not None:
            names = [n for n in names if grepl(pattern, n.rpartition("/")[2], ignore_case)]
        start = folder.as_posix() if text.startswith("~") else text
        found += [f"{start}/{name}" if full_names else name for name in names]
    return np.array(sorted(found, key=sort_key), object)


def _remove(text: str) -> bool:
    path = expand_path(text)
    try:
        if text and path.is_dir() and not path.is_symlink():
            path.rmdir()
        else:
            path.unlink()
    except OSError as error:
        warn(f"cannot remove file '{text}', reason '{error.strerror}'")
        return False
    return True


@mirrors("base", "file.remove", effect="file")
def file_remove(*paths: PathsLike) -> Any:
    """Remove files and empty folders, and say of each whether it was removed."""
    return map_paths(_remove, [text for path in paths for text in path_texts(path)], bool)


def _matches(text: str, expand: bool) -> list[Path]:
    # As a path, "" is the working folder, and "~" all of the user's files. R removes neither.
    if text in ("", "~"):
        return []
    path = expand_path(text)
    found = glob.glob(os.fspath(path)) if expand else []  # noqa: PTH207
    return [Path(name) for name in found] or [path]


@mirrors("base", "unlink", invisible=True, effect="file", returns="count")
def unlink(x: PathsLike, recursive: bool = False, *, expand: bool = True) -> Integer:
    """Remove files, whose names may hold wildcards. It gives 1 if one remains, and else 0."""
    status = 0
    for path in [path for text in path_texts(x) for path in _matches(text, expand)]:
        try:
            if path.is_symlink() or not path.is_dir():
                path.unlink(missing_ok=True)
            elif not recursive:
                status = 1
            elif path.name not in ("", ".."):
                shutil.rmtree(path)
        except OSError:
            status = 1
    return Integer(status)


def _rename(pair: tuple[str, str]) -> bool:
    source, target = map(expand_path, pair)
    try:
        source.replace(target)
    except OSError as error:
        warn(f"cannot rename file '{pair[0]}' to '{pair[1]}', reason '{error.strerror}'")
        return False
    return True


@mirrors("base", "file.rename", effect="file")
def file_rename(from_: PathsLike, to: PathsLike) -> Any:
    """Rename files. As in R, a file that has the new name is replaced."""
    sources, targets = path_texts(from_), path_texts(to)
    if len(sources) != len(targets):
        raise PyglmrError("'from' and 'to' are of different lengths")
    return map_paths(_rename, zip(sources, targets, strict=True), bool)


@mirrors("base", "file.copy", effect="file")
def file_copy(from_: PathsLike, to: PathsLike, overwrite: bool = False) -> Any:
    """Copy files to other names or into a folder, and say of each whether it was copied."""

    def copy(pair: tuple[Path, Path]) -> bool:
        source, target = pair
        if target.exists() and not overwrite:
            return False
        if not source.is_file():
            if is_into_folder and not source.exists():
                warn(f"problem copying {source} to {target}: No such file or directory")
            return False
        if source.resolve() == target.resolve():
            raise PyglmrError(f"file can't be copied both 'from' and 'to': '{source}'")
        try:
            with replace_atomically(target) as draft:
                shutil.copy(source, draft)
        except (OSError, PyglmrError) as error:
            reason = getattr(error, "strerror", "No such file or directory")
            warn(f"cannot create file '{target}', reason '{reason}'")
            return False
        return True

    sources, targets = ([*map(expand_path, path_texts(one))] for one in (from_, to))
    if is_into_folder := len(targets) == 1 and targets[0].is_dir():
        targets = [targets[0] / source.name for source in sources]
    if len(sources) > len(targets):
        raise PyglmrError("more 'from' files than 'to' files")
    return map_paths(copy, zip(cycle(sources), targets), bool)
