"""Make Python's file functions go through a `View`, in the twin's own process."""

from __future__ import annotations

import builtins
import functools
import inspect
import io
import os
import shutil
import sqlite3
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType, ModuleType

from pyglmr.parity.files.view import Use, View

Function = Callable[..., object]
# The use that each function makes of its first arguments.
_USES: dict[ModuleType, dict[str, tuple[Use, ...]]] = {
    os: {
        **dict.fromkeys(("stat", "lstat", "access", "readlink"), (Use.LOOK,)),
        **dict.fromkeys(("remove", "unlink", "rmdir"), (Use.REMOVE,)),
        **dict.fromkeys(("chmod", "utime", "truncate"), (Use.UNKNOWN,)),
        **dict.fromkeys(("rename", "replace", "link"), (Use.CHANGE, Use.WRITE)),
        "symlink": (Use.UNKNOWN, Use.WRITE),
        "mkdir": (Use.WRITE,),
        "chdir": (Use.UNKNOWN,),
    },
    os.path: dict.fromkeys(("exists", "lexists", "isfile", "isdir"), (Use.LOOK,)),
    shutil: {
        "rmtree": (Use.REMOVE,),
        **dict.fromkeys(("copy", "copy2", "copyfile"), (Use.READ, Use.WRITE)),
    },
    sqlite3: {"connect": (Use.UNKNOWN,)},
}
_PATH_KEYWORDS = (("file", "path", "src", "database"), ("dst",))
# They open files in compiled code, once `expanduser` has seen the path.
_COMPILED = ("polars", "pyarrow")
# They may hold a file function under a name of their own.
_EARLY_BINDERS = ("bz2", "glob", "pathlib", "tarfile", "tokenize")
_WRITING = os.O_WRONLY | os.O_RDWR
_LIBRARIES = (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))
_THREAD = threading.local()


@contextmanager
def unhooked() -> Iterator[None]:
    """A block in which this thread sees the real files."""
    before = _is_unhooked()
    _THREAD.is_unhooked = True
    try:
        yield
    finally:
        _THREAD.is_unhooked = before


def _is_unhooked() -> bool:
    return getattr(_THREAD, "is_unhooked", False)


def activate(view: View) -> None:
    """From now on, and until the process ends, Python sees the files through `view`."""
    _HOOKS.view = view
    sys.dont_write_bytecode = True
    sys.addaudithook(_HOOKS.refuse_stray_write)


def install() -> None:
    """Put the hooks in place, idle. A library imported before this may keep the real functions."""
    hooks = _HOOKS
    replaced: dict[int, Function] = {}

    def replace(module: ModuleType, name: str, hook: Function) -> None:
        original = getattr(module, name)

        @functools.wraps(original)
        def wrapper(*arguments: object, **options: object) -> object:
            if _is_unhooked() or not hasattr(hooks, "view"):
                return original(*arguments, **options)
            with unhooked():
                return hook(original, *arguments, **options)

        replaced[id(original)] = wrapper
        setattr(module, name, wrapper)

    for module, functions in _USES.items():
        for name, uses in functions.items():
            replace(module, name, functools.partial(hooks.call, uses))
    replace(builtins, "open", hooks.open)
    replace(io, "open", hooks.open)
    replace(os, "open", hooks.open_descriptor)
    replace(os, "getcwd", lambda getcwd: str(hooks.view.original(getcwd())))
    replace(os, "listdir", hooks.listdir)
    replace(os, "scandir", hooks.scandir)
    replace(os.path, "expanduser", hooks.expanduser)
    _rebind(replaced)


def _rebind(replaced: dict[int, Function]) -> None:
    for module in filter(None, map(sys.modules.get, _EARLY_BINDERS)):
        for holder in (module, *filter(inspect.isclass, vars(module).values())):
            for name, held in list(vars(holder).items()):
                if isinstance(held, staticmethod) and id(held.__func__) in replaced:
                    setattr(holder, name, staticmethod(replaced[id(held.__func__)]))
                elif holder is module and id(held) in replaced:
                    setattr(holder, name, replaced[id(held)])


def _callers() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals is not globals():
            yield frame


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _is_importing_a_library() -> bool:
    """What a library writes as it loads, such as matplotlib's list of fonts, is not the twin's."""
    codes = (frame.f_code for frame in _callers())
    return any(
        one.co_name == "<module>" and one.co_filename.startswith(_LIBRARIES) for one in codes
    )


class _Hooks:
    """Each takes the function that it replaces, then that function's arguments."""

    view: View

    def _locate(self, path: object, use: Use) -> object:
        if not isinstance(path, str | bytes | os.PathLike) or path == ":memory:":
            return path
        if use not in (Use.LOOK, Use.READ) and _is_importing_a_library():
            return path
        return self.view.locate(os.fsdecode(path), use)

    def call(
        self, uses: tuple[Use, ...], function: Function, *arguments: object, **options: object
    ) -> object:
        if any(options[name] is not None for name in options if name.endswith("dir_fd")):
            if uses[0] not in (Use.LOOK, Use.READ):
                raise PermissionError("under verify, name the file by its path, not by dir_fd")
            return function(*arguments, **options)
        located = list(map(self._locate, arguments, uses))
        for use, keywords in zip(uses, _PATH_KEYWORDS, strict=False):
            for name in options.keys() & set(keywords):
                options[name] = self._locate(options[name], use)
        try:
            return function(*located, *arguments[len(located) :], **options)
        except OSError as error:
            if located and error.filename == located[0] and isinstance(located[0], str):
                error.filename = os.fspath(arguments[0])  # type: ignore[call-overload]
            raise

    def open(
        self, function: Function, file: object, mode: str = "r", *more: object, **options: object
    ) -> object:
        if "w" in mode or "x" in mode:
            use = Use.WRITE
        else:
            use = Use.CHANGE if "a" in mode or "+" in mode else Use.READ
        return self.call((use,), function, file, mode, *more, **options)

    def open_descriptor(
        self, function: Function, path: object, flags: int, *more: object, **options: object
    ) -> object:
        use = Use.WRITE if flags & os.O_TRUNC else Use.CHANGE if flags & _WRITING else Use.READ
        return self.call((use,), function, path, flags, *more, **options)

    def _entries(self, path: object) -> list[str] | None:
        if not isinstance(path, str | os.PathLike) or self.view.is_shared(os.fspath(path)):
            return None
        return self.view.entries(os.fspath(path))

    def listdir(self, function: Function, path: object = ".") -> object:
        names = self._entries(path)
        return self.call((Use.LOOK,), function, path) if names is None else names

    def scandir(self, function: Function, path: str = ".") -> object:
        names = self._entries(path)
        if names is None:
            return self.call((Use.LOOK,), function, path)
        return _Scan([_Entry(os.fspath(path), name) for name in names])

    def expanduser(self, function: Function, path: object) -> object:
        expanded = function(path)
        if _package(next(_callers())) not in _COMPILED or "://" in str(expanded):
            return expanded
        names = (frame.f_code.co_name for frame in _callers() if _package(frame) in _COMPILED)
        reads = any(name.startswith(("read_", "scan_")) for name in names)
        return self._locate(expanded, Use.READ if reads else Use.UNKNOWN)

    def refuse_stray_write(self, event: str, details: tuple[object, ...]) -> None:
        """Stop a write to the user's files that came by no hook, as through `io.FileIO`."""
        if event != "open" or _is_unhooked():
            return
        path, _, flags = details
        if isinstance(path, str | os.PathLike) and isinstance(flags, int) and flags & _WRITING:
            with unhooked():
                is_private = Path(path).absolute().is_relative_to(self.view.root)
                if not (is_private or self.view.is_shared(os.fspath(path))):
                    raise PermissionError(f"under verify, write '{path}' with Python's `open`")


_HOOKS = _Hooks()


class _Entry:
    """An `os.DirEntry` of the view."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)  # noqa: PTH118

    def __fspath__(self) -> str:
        return self.path

    def is_dir(self, follow_symlinks: bool = True) -> bool:
        return Path(self.path).is_dir() and (follow_symlinks or not self.is_symlink())

    def is_file(self, follow_symlinks: bool = True) -> bool:
        return Path(self.path).is_file()

    def is_symlink(self) -> bool:
        with unhooked():
            return Path(self.path).is_symlink()

    def is_junction(self) -> bool:
        return False

    def stat(self, follow_symlinks: bool = True) -> os.stat_result:
        return Path(self.path).stat()


class _Scan:
    """What `os.scandir` returns."""

    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> _Scan:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> _Scan:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def close(self) -> None:
        pass
