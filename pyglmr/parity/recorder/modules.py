"""The migrated modules that a twin imports run under the same watch as its own cells."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.twin.documents import read_twin_text
from pyglmr.twin.format import HEADING, read_twin

# Changes a module's tree before it runs. It is given the module's path from the twin's folder.
Prepare = Callable[[ast.Module, str], None]


class ModuleFinder:
    """For `sys.meta_path`. `names` are put in each module, as they are in the twin."""

    def __init__(self, folder: Path, prepare: Prepare, names: dict[str, Any]) -> None:
        self.folder, self.prepare, self.names = folder, prepare, names

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        file = self.folder.joinpath(*name.split(".")).with_suffix(".py")
        if not file.is_file() or not HEADING.search(file.read_text("utf-8", errors="replace")):
            return None
        spec = PathFinder.find_spec(name, [str(file.parent)])
        if spec and spec.origin == str(file):
            spec.loader = _Loader(name, str(file), self)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, finder: ModuleFinder) -> None:
        super().__init__(name, path)
        self.finder = finder

    def get_code(self, fullname: str) -> CodeType:
        source = read_twin_text(Path(self.path))
        name = Path(self.path).relative_to(self.finder.folder).as_posix()
        try:
            read_twin(source)
        except PyglmrError as error:
            raise PyglmrError(f"{name}: {error}") from None
        self.finder.prepare(tree := ast.parse(source, name), name)
        return compile(tree, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self.finder.names)
        super().exec_module(module)
