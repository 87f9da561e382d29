"""Build the manual's site: `python docs/build.py [FOLDER]`. It needs Quarto, and no R or network.

Quarto works on a copy of docs/, to which the reference is added, so the checkout stays as it is.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from generate import functions_page
from reference import reference_pages

DOCS = Path(__file__).parent


def site_pages() -> dict[str, str]:
    """The Markdown of each page, by its path on the site."""
    written = [*DOCS.glob("*.md"), DOCS.parent / "CHANGELOG.md"]
    pages = {path.name: path.read_text("utf-8") for path in written}
    return pages | {"functions.md": functions_page(linked=True)} | reference_pages()


def unescape_bars_in_code(row: re.Match[str]) -> str:
    return re.sub(r"(`+).+?\1", lambda code: code[0].replace("\\|", "|"), row[0])


def adapt_to_quarto(name: str, text: str) -> str:
    """Put the title in front matter, and keep Quarto from acting on the notebooks that we quote."""
    title, _, body = re.split(r"^# ", text, maxsplit=1, flags=re.MULTILINE)[1].partition("\n")
    body = re.sub(r"^```\{(r\b.*)\}$", r"```{{\1}}", body, flags=re.MULTILINE)
    body = re.sub(r"\{\{<.*?>\}\}", r"{\g<0>}", body)
    # GitHub wants `\|` for a bar in a table's code, where pandoc would show the backslash.
    body = re.sub(r"^\|.*", unescape_bars_in_code, body, flags=re.MULTILINE)
    language = "fr" if name == "tutoriel.md" else "en"
    return f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\nlang: {language}\n---\n{body}"


def build_site(out: Path) -> None:
    quarto = shutil.which("quarto") or sys.exit("error: the site needs Quarto; see quarto.org")
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "docs")
        shutil.copytree(DOCS, project, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
        (project / "reference").mkdir()
        for name, text in site_pages().items():
            (project / name).write_text(adapt_to_quarto(name, text), "utf-8")
        run = subprocess.run([quarto, "render"], cwd=project, capture_output=True, encoding="utf-8")
        # Quarto only warns of a broken link or block, even under `--fail-if-warnings`.
        if run.returncode or "WARN" in run.stderr:
            sys.exit(f"{run.stderr}error: Quarto could not build the site cleanly")
        shutil.copytree(project / "_site", out, dirs_exist_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DOCS.parent / "out" / "manual")
    out = parser.parse_args().folder
    build_site(out)
    print(f"Wrote {out / 'index.html'}.")
