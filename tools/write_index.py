"""Write pyglmr/core/index.tsv and pyglmr/__init__.pyi from the declarations in the source.

usage: python tools/write_index.py
"""

import importlib
import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "pyglmr"
DECLARES = re.compile(r"\b(?:mirrors|exported|export_constants)\(|\.register\b")
TOOLS = ("migrate", "parity", "report")
STUB_HEAD = """\
# Written by tools/write_index.py, for type checkers and editors.
# ruff: noqa
# fmt: off
import builtins

__version__: builtins.str

"""


def import_declarations():
    for path in sorted(PACKAGE.rglob("*.py")):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        if parts[0] not in TOOLS and DECLARES.search(path.read_text("utf-8")):
            importlib.import_module(".".join(["pyglmr", *parts]))


def index_rows():
    import_declarations()
    from pyglmr.core import index
    from pyglmr.core.catalogue import EXPORTS, MIRRORS, public_name
    from pyglmr.core.generics import GENERICS, method_key

    public = dict(EXPORTS)
    rows = set()
    for mirror in MIRRORS.values():
        function = mirror.function
        home = (function.__module__, function.__name__)
        if public.setdefault(public_name(function), home) != home:
            raise ValueError(f"two functions claim the name {public_name(function)}")
        rows.add((index.R_FUNCTION, mirror.name, function.__module__, mirror.package))
    rows |= {(index.PUBLIC, name, *home) for name, home in public.items()}
    methods = []
    for generic in GENERICS:
        for cls, method in generic.registry.items():
            # The plotting libraries' classes get their method when the first figure is made.
            if isinstance(cls, str) or not cls.__module__.startswith(("matplotlib", "plotnine")):
                methods.append((method_key(generic.__name__, cls), method))
    rows |= {(index.METHOD, key, method.__module__, "") for key, method in methods}
    return sorted(row for row in rows if row[2].startswith("pyglmr."))


def generated_files():
    rows = index_rows()
    imports = (
        f"from {module} import {name} as {key}\n"
        for kind, key, module, name in rows
        if kind == "public"
    )
    names = "".join(f'    "{key}",\n' for kind, key, _, _ in rows if kind == "public")
    return {
        PACKAGE / "core" / "index.tsv": "".join("\t".join(row) + "\n" for row in rows),
        PACKAGE / "__init__.pyi": STUB_HEAD + "".join(imports) + f"\n__all__ = [\n{names}]\n",
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, "utf-8", newline="\n")
