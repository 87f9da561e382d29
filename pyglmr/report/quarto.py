"""Render a document with Quarto.

Quarto expands shortcodes even inside code blocks, so its input holds no text of the user's: the
filter assets/report.lua loads the document from JSON once Quarto's own filters are done.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.safe_writes import replace_atomically
from pyglmr.report.openxml import WordWriter
from pyglmr.report.tree import (
    Block,
    Document,
    Heading,
    Markdown,
    Script,
    as_html,
    as_typst,
    visible,
)
from pyglmr.report.words import ASSETS, words

FORMATS = {".html": "html", ".pdf": "typst", ".docx": "docx"}
SECONDS = 600
# How a report of ours is told from a file of the user's.
_SIGNATURE = b"pyglmr-report"
# A PDF that has been signed electronically still bears our signature, and this too.
_SIGNED_PDF = b"/ByteRange"


def _quarto() -> str:
    folders = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    if found := shutil.which("quarto", path=folders):
        return found
    raise PyglmrError(
        "a report needs Quarto: `conda install -c conda-forge quarto`, `pip install quarto-cli`, "
        "or its installer from quarto.org"
    )


def check_destination(path: Path) -> None:
    """Refuse, before any work is done, a report that could not or should not be written."""
    if path.suffix.lower() not in FORMATS:
        raise PyglmrError(f"a report's name ends in .html, .pdf or .docx, not '{path.name}'")
    if not path.absolute().parent.is_dir():
        raise PyglmrError(f"cannot open file '{path}': its folder does not exist")
    # `analyse.html` is also what knitting `analyse.Rmd` gives.
    held = path.read_bytes() if path.exists() else b""
    if held and (_SIGNATURE not in held or (held.startswith(b"%PDF") and _SIGNED_PDF in held)):
        raise PyglmrError(
            f"'{path}' exists and is no report of pyglmr's, or has been edited or signed since; "
            "choose another name"
        )
    _quarto()


def render(document: Document, path: Path) -> None:
    check_destination(path)
    suffix = path.suffix.lower()
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as name:
        folder = Path(shutil.copytree(ASSETS, Path(name, "report")))
        content = json.dumps(_content(document, suffix, folder))
        (folder / "document.json").write_text(content, "utf-8")
        if suffix == ".docx":
            Path(shutil.make_archive(str(folder / "word"), "zip", folder / "word")).rename(
                folder / "styles.docx"
            )
        _run([_quarto(), "render", "report.qmd", "--to", FORMATS[suffix]], folder)
        if suffix == ".docx":
            # Word drops an archive's comment when it saves, so an edited report is no longer ours.
            with zipfile.ZipFile(folder / "report.docx", "a") as archive:
                archive.comment = _SIGNATURE
        with replace_atomically(path) as draft:
            shutil.copyfile(folder / f"report{suffix}", draft)


def _run(command: list[str], folder: Path) -> None:
    try:
        run = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise PyglmrError(f"Quarto did not finish within {SECONDS} s") from None
    if run.returncode:
        lines = run.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise PyglmrError(f"Quarto failed: {cause.strip()} (conda's needs its environment active)")


def _content(document: Document, suffix: str, folder: Path) -> dict[str, Any]:
    word = WordWriter(folder)

    def entry(block: Block) -> dict[str, Any]:
        if isinstance(block, Markdown):
            return {"markdown": visible(block.text)}
        if isinstance(block, Heading):
            return {"heading": visible(block.text), "level": block.level}
        if isinstance(block, Script):
            entries = [entry(one) for one in block.blocks]
            return {"script": entries, "folder": str(block.folder), "level": block.level}
        if suffix == ".docx":
            return {"raw": word.spell(block)}
        return {"raw": [as_html(block) if suffix == ".html" else f"#{as_typst(block, folder)}"]}

    return {
        "title": visible(document.title),
        "subtitle": visible(document.subtitle),
        "language": document.language,
        "contents": words(document.language)("contents"),
        "opening": [entry(block) for block in document.opening],
        "body": [entry(block) for block in document.body],
        "hidden": document.hidden,
    }
