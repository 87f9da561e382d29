"""Where a script's twin and recording lie: `a.py` and `a.recording.json`, beside `a.R`.

They keep the script's suffix, as in `a.Rmd.py`, when the short name would be another script's
too, or would hide one of Python's modules.
"""

from __future__ import annotations

import hashlib
import site
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from pyglmr.twin.format import heading

_TWIN, _RECORDING = ".py", ".recording.json"
# In the order in which they claim a file that does not say whose it is.
_SUFFIXES = (".R", ".r", ".Rmd", ".rmd", ".qmd")
_HEAD_BYTES = 4096


def twin_path(script: Path) -> Path:
    """The twin that the script has, or else the place for a new one."""
    path = _choose_path(script, _TWIN)
    if not path.exists() and is_module(path.stem):
        return script.with_name(script.name + _TWIN)
    return path


def find_twin(script: Path) -> Path:
    """As `twin_path`, but a script with no twin in `.py` may have `a_py.qmd` or `a_py.ipynb`."""
    path = twin_path(script)
    names = (f"{script.stem}_py.qmd", f"{script.stem}_py.ipynb", f"{script.stem}.ipynb")
    for document in () if path.exists() else map(script.with_name, names):
        text = document.read_text("utf-8", errors="replace") if document.is_file() else ""
        if heading(script.name) in text:
            return document
    return path


def is_recorded_as_it_is(script: Path) -> bool:
    """Whether the script has a recording, and has not changed by a byte since."""
    return _digest(script) in (_read_head(recording_path(script)) or "")


def _digest(script: Path) -> str:
    return hashlib.sha256(script.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def recording_path(script: Path) -> Path:
    """The recording that the script has, or else the place for a new one."""
    return _choose_path(script, _RECORDING)


def _choose_path(script: Path, ending: str) -> Path:
    long = script.with_name(script.name + ending)
    if long.exists():
        return long
    namesakes = _find_namesakes(script)
    is_owner = len(namesakes) == 1 or _find_owner(namesakes) == script
    return script.with_suffix(ending) if is_owner else long


def _find_namesakes(script: Path) -> list[Path]:
    """The scripts of its folder that have its stem, itself included."""
    # By suffix in lower case, since on Windows `a.R` and `a.r` are one file.
    found: dict[str, Path] = {}
    for path in map(script.with_suffix, _SUFFIXES):
        if path.is_file():
            found.setdefault(path.suffix.lower(), path)
    found[script.suffix.lower()] = script
    return list(found.values())


def _find_owner(scripts: list[Path]) -> Path | None:
    """The script for which files of the short name were written, if there are any."""
    twin, recording = (_read_head(scripts[0].with_suffix(ending)) for ending in (_TWIN, _RECORDING))
    if twin is None and recording is None:
        return None
    for script in scripts:
        if heading(script.name).lower() in (twin or "").lower():
            return script
    for script in filter(Path.is_file, scripts):
        if _digest(script) in (recording or ""):
            return script
    return scripts[0]


def _read_head(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).decode(errors="replace")


def is_module(name: str) -> bool:
    """Whether Python, run in a folder that holds `name.py`, would lose a module of its own."""
    if name in sys.stdlib_module_names or name in ("pyglmr", "plotnine"):
        return True
    if not name.isidentifier():
        return False
    installed = PathFinder.find_spec(name, [*site.getsitepackages(), site.getusersitepackages()])
    return installed is not None and installed.origin is not None
