"""A report as a tree, and its spellings in HTML and Typst. Word's is in openxml.py.

Text is escaped by the spellings, and nowhere else. Each kind of node has a rule in
assets/report.css and a function in assets/report.typ.
"""

from __future__ import annotations

import base64
import html
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

Child: TypeAlias = "Node | str"

_TAGS = {
    "anchor": "span",
    "badge": "span",
    "caption": "p",
    "card": "section",
    "cell": "td",
    "chip": "span",
    "fold": "label",
    "head": "th",
    "item": "li",
    "line": "span",
    "link": "a",
    "list": "ul",
    "mark": "mark",
    "mono": "code",
    "note": "p",
    "output": "pre",
    "paragraph": "p",
    "row": "tr",
    "rubric": "p",
    "sign": "span",
    "source": "pre",
    "span": "span",
    "table": "table",
    "toggle": "label",
    "token": "span",
}
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


@dataclass(frozen=True, slots=True)
class Node:
    kind: str
    children: tuple[Child, ...]
    # Our own words, never the user's: variants of the kind, and an anchor's name or target.
    style: str = ""
    name: str = ""
    png: bytes = b""


def node(kind: str, *children: Child | None, style: str = "", name: str = "") -> Node:
    return Node(kind, tuple(child for child in children if child is not None), style, name)


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True, slots=True)
class Markdown:
    """Prose, which assets/report.lua reads with all raw markup turned off."""

    text: str


@dataclass(frozen=True, slots=True)
class Script:
    """One script's prose and cards, read apart from all else so that its prose reaches no further.

    Its headings start at `level`, and its pictures are in `folder`.
    """

    blocks: list[Block]
    folder: Path
    level: int = 2


Block: TypeAlias = Node | Heading | Markdown | Script


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    subtitle: str
    language: str
    # What stands before the table of contents, and what follows it.
    opening: list[Node]
    body: list[Block]
    # The classes of the prose's divisions that are left out.
    hidden: list[str] = field(default_factory=list)


def visible(text: str) -> str:
    """Control characters, which could hide or reorder text, written out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def as_html(child: Child) -> str:
    if isinstance(child, str):
        return html.escape(visible(child), quote=False)
    inner = "".join(map(as_html, child.children))
    if child.kind == "picture":
        source = f"data:image/png;base64,{base64.b64encode(child.png).decode()}"
        return f'<img class="picture" alt="{html.escape(html.unescape(inner))}" src="{source}">'
    tag = _TAGS.get(child.kind, "div")
    classes = f"{child.kind} {child.style}".strip()
    opening = f'{tag} class="{classes}"'
    if child.name:
        opening += f' href="#{child.name}"' if tag == "a" else f' id="{child.name}"'
    # HTML drops a newline that opens a `pre`, unless something stands before it.
    prefix = {"label": '<input type="checkbox">', "pre": "<span></span>"}.get(tag, "")
    element = f"<{opening}>{prefix}{inner}</{tag}>"
    return f'<div class="scroll">{element}</div>' if tag == "table" else element


def save_picture(picture: Node, folder: Path) -> str:
    """Write it to the folder, and return its file's name."""
    (folder / (file := f"figure-{id(picture)}.png")).write_bytes(picture.png)
    return file


def as_typst(child: Child, folder: Path) -> str:
    """An expression of Typst's code mode. Pictures are written to `folder`."""
    if isinstance(child, str):
        # With control characters written out, JSON's escapes are Typst's.
        return json.dumps(visible(child), ensure_ascii=False)
    if child.kind == "picture":
        return f'pg-picture("{save_picture(child, folder)}")'
    arguments = [f'"{child.style}"', f'"{child.name}"']
    arguments += [as_typst(one, folder) for one in child.children]
    return f"pg-{child.kind}({', '.join(arguments)})"
