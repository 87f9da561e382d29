"""The defaults that Quarto takes from a notebook's front matter, and from its project's files."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pyglmr.syntax.chunk_options import Options, is_flag, yaml_options
from pyglmr.syntax.literals import constant
from pyglmr.syntax.texts import read_text
from pyglmr.syntax.tree import Node
from pyglmr.syntax.yaml_values import compose, fields

if TYPE_CHECKING:
    from yaml import Node as Yaml

# Quarto takes these outside `execute:` too.
_LOOSE = ("eval", "echo", "output", "warning", "error", "include", "fig-width", "fig-height")


@dataclass(frozen=True, slots=True)
class QuartoSettings:
    chunk_defaults: Options
    # The folder in which chunks run, if it is not the notebook's.
    root: Node | None
    project: Path
    files: list[Path]


def read_settings(path: Path, front_matter: Yaml | None) -> QuartoSettings:
    """A nearer file overrides a farther one, and the first output format's settings all others."""
    home = Path(os.path.normpath(path.parent.absolute()))
    project, files = _find_files(home) if path.suffix.lower() == ".qmd" else (home, [])
    layers: list[Yaml | None] = []
    for file in [*files, path]:
        layer = front_matter if file is path else _read_layer(file)
        listed = getattr(fields(layer).get("metadata-files"), "value", None)
        names = [str(item.value) for item in listed] if isinstance(listed, list) else []
        more = [other for name in names if (other := file.parent / name).is_file()]
        layers += [layer, *map(_read_layer, more)]
        files += more
    formats = [name for layer in reversed(layers) for name in _format_names(layer)]
    layers += [fields(layer, "format").get(formats[0]) for layer in layers if formats]
    what = f"{path.name}: an option of its chunks"
    executing: Options = {}
    chunks: Options = {}
    root: Node | None = None
    for layer in layers:
        loose = {name: value for name, value in fields(layer).items() if name in _LOOSE}
        if path.suffix.lower() == ".qmd":
            executing |= yaml_options(loose, what)
        executing |= yaml_options(fields(layer, "execute"), what)
        chunks |= yaml_options(fields(layer, "knitr", "opts_chunk"), what)
        if getattr(fields(layer, "project").get("execute-dir"), "value", None) == "project":
            root = constant(Path(os.path.relpath(project, home)).as_posix())
        root = yaml_options(fields(layer, "knitr", "opts_knit"), what).get("root.dir", root)
    if is_flag(executing.get("enabled"), False):
        executing["eval"] = executing["enabled"]
    return QuartoSettings(executing | chunks, root, project, files)


def _read_layer(file: Path) -> Yaml | None:
    return compose(read_text(file), str(file))


def _find_files(home: Path) -> tuple[Path, list[Path]]:
    """The project's folder, and its files of settings from the farthest to the nearest."""
    nearer: list[Path] = []
    for folder in (home, *home.parents):
        nearer = _yaml_files(folder, "_metadata") + nearer
        if project := _yaml_files(folder, "_quarto"):
            return folder, project + nearer
    return home, []


def _yaml_files(folder: Path, stem: str) -> list[Path]:
    return [path for path in (folder / f"{stem}.yml", folder / f"{stem}.yaml") if path.is_file()]


def _format_names(layer: Yaml | None) -> list[str]:
    given = getattr(fields(layer).get("format"), "value", None)
    return [given] if isinstance(given, str) else list(fields(layer, "format"))
