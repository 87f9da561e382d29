"""With `--bridge`: the names that an attached package takes from a function that pyglmr has.

The local R tells what each package exports, from the index of its files. None is loaded.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from pyglmr.migrate.library import mirrored, packages_with
from pyglmr.migrate.surroundings import is_plain_name, run_r_program

_OF_R = frozenset({"base", "stats", "utils", "graphics", "grDevices", "methods"})
# It attaches these by its own code, and its description does not tell.
_OF_TIDYMODELS = ("scales", "dials", "infer", "parsnip", "recipes", "rsample", "tune", "yardstick")
# A line is a package, what the words after it are, and those words. A name that a package only
# passes on from another is not in its index. An S4 generic keeps the function that it hides.
_EXPORTS = r"""
seen <- character()
describe <- function(package) {
  if (package %in% seen || !nzchar(home <- system.file(package = package))) return()
  seen <<- c(seen, package)
  needed <- names(readRDS(file.path(home, "Meta", "package.rds"))$Depends)
  cat(package, "attaches", needed, "\n")
  for (other in needed) describe(other)
  if (!file.exists(index <- file.path(home, "R", paste0(package, ".rdx")))) return()
  defined <- names(readRDS(index)$variables)
  declared <- parseNamespaceFile(package, dirname(home))
  matching <- lapply(declared$exportPatterns, grep, defined, value = TRUE)
  exported <- c(declared$exports, unlist(matching))
  generic <- sub("^[.]__T__(.*):.*", "\\1", grep("^[.]__T__", defined, value = TRUE))
  own <- intersect(exported, defined)
  cat(package, "exports", own, "\n")
  cat(package, "extends", own[own %in% generic | paste0(own, ".default") %in% defined], "\n")
}
for (package in commandArgs(TRUE)) try(describe(package))
"""


class Masks:
    """What the script's packages export, and which others they attach."""

    def __init__(self, packages: Iterable[str]) -> None:
        asked = list(filter(is_plain_name, packages))
        asked += _OF_TIDYMODELS if "tidymodels" in asked else ()
        lines = map(str.split, run_r_program(_EXPORTS, asked).splitlines()) if asked else ()
        self._words = {(line[0], line[1]): dict.fromkeys(line[2:]) for line in lines if line[1:]}
        self._words["tidymodels", "attaches"] = dict.fromkeys(_OF_TIDYMODELS)
        self._mirrored = {mirror.package for mirror in mirrored().values()}

    def _list(self, package: str, relation: str) -> Collection[str]:
        return self._words.get((package, relation), ())

    def _search_path(self, loaded: Iterable[str], found: Sequence[str] = ()) -> list[str]:
        """The packages in the order in which R attaches them, each after those that it needs."""
        path = list(found)
        for package in loaded:
            if package not in path and package not in _OF_R:
                path = [*self._search_path(self._list(package, "attaches"), path), package]
        return path

    def find_rival(self, name: str, loaded: Iterable[str]) -> str | None:
        """The package whose own function R would call, if that is not the one that pyglmr has."""
        homes = packages_with(name)
        for package in reversed(self._search_path(loaded)) if homes else ():
            if package in homes:
                break
            # A generic that is put in front of one of R's own functions falls back on it.
            is_generic = package in self._mirrored or name in self._list(package, "extends")
            if name in self._list(package, "exports") and not (is_generic and homes & _OF_R):
                return package
        return None
