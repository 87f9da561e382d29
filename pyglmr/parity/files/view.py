"""A private, copy-on-write view of the file system.

A side reads the user's files where they are. What it writes, changes or removes goes to a mirror of
the same paths under `root`, which is also its working folder. hooks.R and hooks.py send each path
that a script uses through `View.locate`.
"""

from __future__ import annotations

import os
import shutil
import site
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

# What stands at a path.
FILE, FOLDER, ABSENT = "file", "folder", "absent"
_DEVICES = ("/dev", "/proc", "/sys", r"\\.\nul")
# Packages read files there to learn about the machine.
_SYSTEM_FOLDERS = ("/proc", "/sys", "/etc", "/usr/lib", "/usr/share/zoneinfo", "/usr/share/fonts")


class Use(StrEnum):
    """What a function is about to do with a path."""

    LOOK = "look"
    READ = "read"
    WRITE = "write"
    CHANGE = "change"
    REMOVE = "remove"
    # It may read the file or write it, so it gets a copy. A folder is not copied.
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Change:
    """What a side left at a path, and the position of the last step that touched it."""

    name: str
    position: int
    state: str
    content: bytes = b""


class View:
    def __init__(self, root: Path, folder: Path, shared: Iterable[Path] = ()) -> None:
        """`folder` is the script's. Paths under `shared` are used as they are."""
        self.root, self.folder = root, folder.resolve()
        self._shared = [*shared, *map(Path, _DEVICES)]
        # The user's files whose content was used.
        self.inputs: set[Path] = set()
        # At and under these paths, only the mirror counts.
        self._owned: set[Path] = set()
        # The size and time of each file of the mirror, as it was copied and as last seen.
        self._copied: dict[Path, tuple[int, int]] = {}
        self._seen: dict[Path, tuple[int, int] | str] = {}
        self._positions: dict[Path, int] = {}
        self._folders_met: set[Path] = set()
        # What `restore` laid out, in place of what the user has now.
        self._restored: dict[Path, str] = {}

    def enter(self) -> None:
        self.mirror(self.folder).mkdir(parents=True, exist_ok=True)
        os.chdir(self.mirror(self.folder))

    def mirror(self, path: Path) -> Path:
        drive = path.drive.replace(":", "").replace("\\", "%").replace("/", "%")
        return self.root.joinpath(drive, *path.parts[1:])

    def original(self, given: str | Path) -> Path:
        """The user's path for one that may be relative, or in the mirror."""
        path = Path(os.path.normpath(Path(given).absolute()))
        if not _is_within(path, self.root):
            return path
        parts = path.relative_to(self.root).parts
        if os.name == "nt" and parts:
            drive = parts[0].replace("%", "\\") if "%" in parts[0] else f"{parts[0]}:"
            return Path(f"{drive}\\", *parts[1:])
        return Path("/", *parts)

    def name(self, path: Path) -> str:
        return path_from(self.folder, path)

    def is_shared(self, given: str) -> bool:
        path = self.original(given)
        return any(_is_within(path, folder) for folder in self._shared)

    def locate(self, given: str, use: Use) -> str:
        """The path to hand to the operating system in place of `given`."""
        if not given or self.is_shared(given):
            return given
        path = self.original(given).resolve()
        mirror = self.mirror(path)
        if use not in (Use.LOOK, Use.READ):
            self._take_over(path, use)
        elif not self._owns(path) and path.exists():
            if use is Use.READ and path.is_file():
                self.inputs.add(path)
            return str(path)
        elif use is Use.READ and self._is_unchanged_copy(path):
            self.inputs.add(path)
        # A relative path stays as it was typed wherever it can, since error messages repeat it.
        is_as_typed = Path(given).absolute() == mirror
        return given if is_as_typed else str(mirror)

    def entries(self, given: str) -> list[str] | None:
        """The names in a folder, or None if it is no folder."""
        path = self.original(given).resolve()
        if self.state(path) != FOLDER:
            return None
        sources = [self.mirror(path)] if self._owns(path) else [self.mirror(path), path]
        names = {one.name for source in sources if source.is_dir() for one in source.iterdir()}
        gone = {one.name for one in self._owned if one.parent == path and self.state(one) == ABSENT}
        return sorted(names - gone)

    def outline(self, outline: Path, given: str, depth: float) -> None:
        """Lay out a folder under `outline`, as it is in the view, but with empty files."""
        path = self.original(given)
        copy = outline / self.mirror(path).relative_to(self.root)
        if (names := self.entries(given)) is not None:
            copy.mkdir(parents=True, exist_ok=True)
            for name in names if depth > 0 else ():
                self.outline(outline, str(path / name), depth - 1)
        elif self.state(path) == FILE and copy.parent.is_dir():
            copy.touch()

    def state(self, path: Path) -> str:
        return _state(self.mirror(path) if self._owns(path) else path)

    def _owns(self, path: Path) -> bool:
        if self._owned and not self._owned.isdisjoint((path, *path.parents)):
            return True
        # A device or a compiled library may write to the mirror unannounced.
        mirror = self.mirror(path)
        return mirror.is_file() or (mirror.is_dir() and not path.exists())

    def _take_over(self, path: Path, use: Use) -> None:
        mirror = self.mirror(path)
        if self.state(path.parent) == FOLDER:
            mirror.parent.mkdir(parents=True, exist_ok=True)
        if not self._owns(path):
            if path.is_dir():
                mirror.mkdir(parents=True, exist_ok=True)
                if use in (Use.WRITE, Use.UNKNOWN):
                    self._folders_met.add(path)
                    return
                for inner in path.iterdir():
                    if not inner.is_symlink():
                        self._take_over(inner, use)
            elif path.is_file():
                if use in (Use.CHANGE, Use.UNKNOWN):
                    shutil.copy2(path, mirror)
                    self._note_copy(path)
                else:
                    self._leave_empty_file(path)
            self._owned.add(path)
        if use is Use.CHANGE and self._is_unchanged_copy(path):
            self.inputs.add(path)

    def _leave_empty_file(self, path: Path) -> None:
        self.mirror(path).touch()
        os.utime(self.mirror(path), ns=(0, 0))
        self._note_copy(path)

    def _note_copy(self, path: Path) -> None:
        self._copied[path] = self._seen[path] = _stamp(self.mirror(path))

    def _is_unchanged_copy(self, path: Path) -> bool:
        mirror = self.mirror(path)
        return mirror.is_file() and path.is_file() and self._copied.get(path) == _stamp(mirror)

    def files_used(self) -> set[Path]:
        """The user's files that were read, or were handed out as copies and never written."""
        return self.inputs | set(filter(self._is_unchanged_copy, self._copied))

    def as_found(self, changes: Iterable[Change]) -> dict[str, str]:
        """What the user had where this side made changes, and on the way there."""
        changed = [(self.folder / change.name).resolve() for change in changes]
        near = {path for path in self._folders_met if path.is_relative_to(self.folder)}
        paths = near | {one for path in changed for one in (path, *path.parents)}
        paths -= {self.folder, *self.folder.parents}
        return {self.name(path): _state(path) for path in sorted(paths)}

    def restore(self, found: Mapping[str, str]) -> None:
        """Show these paths as R found them, whatever has been written or removed there since."""
        paths = {(self.folder / name).resolve(): state for name, state in found.items()}
        for path, state in sorted(paths.items()):
            if state == self.state(path):
                continue
            self._restored[path] = state
            self._owned.add(path)
            if state != ABSENT:
                self.mirror(path).parent.mkdir(parents=True, exist_ok=True)
            if state == FOLDER:
                self.mirror(path).mkdir(exist_ok=True)
            elif state == FILE:
                self._leave_empty_file(path)

    def note_step(self, position: int) -> None:
        """Credit a step with all that changed since the last one."""
        files = {
            self.original(Path(parent, name)): _stamp(Path(parent, name))
            for parent, _, names in os.walk(self.root)
            for name in names
        }
        now = {path: _state(self.mirror(path)) for path in self._owned - files.keys()} | files
        for path, mark in now.items():
            if self._seen.get(path) != mark:
                self._positions[path] = position
        self._seen = now

    def changes(self) -> list[Change]:
        """What differs, at the end, from what this side found."""
        changes = []
        for path, position in sorted(self._positions.items()):
            mirror, before = self.mirror(path), self._found_at(path)
            state = _state(mirror)
            if state == FILE and self._copied.get(path) != _stamp(mirror):
                changes.append(Change(self.name(path), position, FILE, mirror.read_bytes()))
            elif state not in (FILE, before) and not (state == FOLDER and any(mirror.iterdir())):
                changes.append(Change(self.name(path), position, state))
        return changes

    def _found_at(self, path: Path) -> str:
        if path in self._restored:
            return self._restored[path]
        return _state(path) if self._restored.keys().isdisjoint(path.parents) else ABSENT


def user_files(paths: Iterable[Path], folder: Path, homes: Iterable[str | Path]) -> list[Path]:
    """Those of the files that are neither the machine's, nor under the `homes` of R or Python."""
    others = (Path(home).resolve() for home in (*homes, *_SYSTEM_FOLDERS))
    foreign = [other for other in others if not folder.resolve().is_relative_to(other)]
    return sorted(path for path in paths if not any(map(path.is_relative_to, foreign)))


def find_python_inputs(view: View) -> list[Path]:
    """The data files that Python read: not its libraries', its caches or its code."""
    homes = (sys.prefix, sys.base_prefix, Path(__file__).parents[2], Path.home() / ".cache")
    files = user_files(view.files_used(), view.folder, (*homes, *site.getsitepackages()))
    return [path for path in files if path.suffix != ".pyc"]


def path_from(folder: Path, path: Path) -> str:
    """A path as a recording holds it: from the script's folder, unless on another drive."""
    if path.absolute().drive != folder.drive:
        return path.absolute().as_posix()
    return Path(os.path.relpath(path, folder)).as_posix()


def _is_within(path: Path, folder: Path) -> bool:
    """`path.is_relative_to(folder)`, which is too slow for every file that a library looks at."""
    inner, outer = (os.path.normcase(one).rstrip(os.sep) + os.sep for one in (path, folder))
    return inner.startswith(outer)


def _state(path: Path) -> str:
    return FOLDER if path.is_dir() else FILE if path.exists() else ABSENT


def _stamp(path: Path) -> tuple[int, int]:
    status = path.lstat()
    return status.st_size, status.st_mtime_ns
