"""here: paths from the root of a project, wherever in it a script runs."""

from __future__ import annotations

from pathlib import Path, PureWindowsPath
from typing import Any

from pyglmr.base.argument_types import PathsLike
from pyglmr.base.io.paths import file_path, path_texts
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, inform

# A folder that holds one of these is a project's root.
_MARKERS = (
    *(".here", "*.Rproj", "DESCRIPTION", "remake.yml", ".projectile"),
    *("_quarto.yml", "renv.lock", ".vscode/settings.json", ".git", ".svn"),
)
# The root, once it is known: as in R, a later change of working folder does not move it.
_ROOT: list[Path] = []


def _folders_upwards() -> list[Path]:
    return [Path.cwd(), *Path.cwd().parents]


def _is_root(folder: Path) -> bool:
    return any(any(folder.glob(marker)) for marker in _MARKERS)


@mirrors("here", "here")
def here(*parts: PathsLike) -> Any:
    """Join `parts` to the project's root. A path that is absolute already stays as it is.

    The root is the nearest folder, from the working one upwards, that has a `.here`, an `.Rproj`
    file, a `.git` or the like. With none, it is the working folder.
    """
    if not _ROOT:
        _ROOT.append(next(filter(_is_root, _folders_upwards()), Path.cwd()))
    firsts = path_texts(parts[0]) if parts else []
    if firsts and all(one.startswith("~") or PureWindowsPath(one).anchor for one in firsts):
        return file_path(*parts)
    return file_path(_ROOT[0].as_posix(), *parts)


@mirrors("here", "i_am", invisible=True, effect="session")
def i_am(path: str) -> str:
    """Take for the project's root the nearest folder from which `path` leads to a file."""
    root = next((folder for folder in _folders_upwards() if (folder / path).is_file()), None)
    if root is None:
        raise PyglmrError(
            "Could not find associated project in working directory or any parent directory: "
            f"none holds '{path}'"
        )
    _ROOT[:] = [root]
    inform(f"here() starts at {root.as_posix()}")
    return root.as_posix()
