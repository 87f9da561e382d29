"""The manual is current, and all that it points at exists."""

import posixpath
import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import pyglmr

ROOT = Path(__file__).parents[2]
WRITTEN = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
PARSER = MarkdownIt().enable("table")
PROJECT_PATH = re.compile(r"(?<![\w/.])(?:pyglmr|tests|parity_tests|fixtures|docs|tools)/[\w./-]*")


def inline_tokens(text):
    return [child for block in PARSER.parse(text) for child in block.children or ()]


def anchors(text):
    """As GitHub and the site make them from the headings."""
    blocks, seen, found = PARSER.parse(text), Counter(), set()
    for at, block in enumerate(blocks):
        if block.type == "heading_open":
            slug = re.sub(r"[^\w\- ]", "", blocks[at + 1].content.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def broken_links(pages, folder):
    """`pages` holds each text by its path from `folder`. Addresses on the web are not followed."""
    headings, broken = {name: anchors(text) for name, text in pages.items()}, []
    for name, text in pages.items():
        for token in inline_tokens(text):
            link = token.attrs.get("href") or token.attrs.get("src")
            if link is None or link.startswith("https://"):
                continue
            path, _, anchor = link.partition("#")
            target = posixpath.normpath(posixpath.join(name, "..", path)) if path else name
            exists = target in pages or ((folder / target).is_file() and ".." not in target)
            if not exists or (anchor and anchor not in headings.get(target, ())):
                broken.append((name, link))
    return broken


def test_a_broken_link_is_found(tmp_path):
    pages = {"a.md": "# A\n[1](b.md#the-end) [2](b.md#end) [3](c.md) ![4](d.png)", "b.md": "# End"}
    assert [link for _, link in broken_links(pages, tmp_path)] == ["b.md#the-end", "c.md", "d.png"]


def test_the_links_hold_in_the_repository():
    pages = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in WRITTEN}
    assert broken_links(pages, ROOT) == []


def test_the_links_hold_on_the_site(docs):
    assert broken_links(import_module("build").site_pages(), docs) == []


@pytest.mark.parametrize("page", WRITTEN, ids=lambda path: path.name)
def test_the_paths_and_functions_that_a_page_names_exist(page):
    text = page.read_text("utf-8")
    paths = {path.rstrip(".") for path in PROJECT_PATH.findall(text)}
    assert [path for path in paths if not (ROOT / path).exists()] == []
    names = set(re.findall(r"(?<![\w.])r\.([A-Za-z]\w*)", text)) - {"squared"}  # R's `r.squared`
    assert [name for name in names if not hasattr(pyglmr, name)] == []


def test_the_files_that_the_architecture_names_exist(docs):
    text = (docs / "architecture.md").read_text("utf-8")
    names = re.findall(r"`([\w/]+(?:\.py|\.R|/))`", text)
    assert len(names) > 20
    exists = {name: (ROOT / name).exists() or any(ROOT.glob(f"pyglmr/**/{name}")) for name in names}
    assert [name for name in names if not exists[name]] == []


@pytest.mark.parametrize("listing", ["README.md", "docs/_quarto.yml"])
def test_every_page_is_listed(docs, listing):
    listed = set(re.findall(r"[\w-]+\.md", (ROOT / listing).read_text("utf-8")))
    assert {page.name for page in docs.glob("*.md")} - listed == set()


@pytest.mark.parametrize("name", ["functions.md", "departures.md"])
def test_the_generated_page_is_current(docs, name):
    is_current = (docs / name).read_text("utf-8") == import_module("generate").PAGES[name]()
    assert is_current, "run `python docs/generate.py`"


def test_the_reference_has_each_name_once_and_no_empty_page(docs):
    pages = import_module("reference").reference_pages().values()
    names = [re.findall(r"^## `(\w+)`$", page, re.MULTILINE) for page in pages]
    assert all(names)
    assert sorted(name for page in names for name in page) == sorted(dir(pyglmr))


def test_an_entry_has_the_r_name_the_defaults_and_the_help(docs):
    def fit(data: dict, weights: str = "w", *, cost=abs):
        """Fit a model.

        Parameters
        ----------
        data : frame
            The rows,
            all of them.

        Examples
        --------
        >>> 1 + 1
        2
        """

    reference = import_module("reference")
    entry = reference.Entry("fit", fit, "pyglmr.stats", (("stats", "model.fit"),))
    assert reference.format_entry(entry).split("\n\n") == [
        "## `fit`",
        "In R: `stats::model.fit`",
        "```python\nr.fit(data, weights='w', *, cost=abs)\n```",
        "Fit a model.",
        "**Parameters**",
        "- `data` (frame): The rows, all of them.",
        "**Examples**",
        "```python\n>>> 1 + 1\n2\n```",
    ]
