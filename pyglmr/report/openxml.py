"""A report's tree in Word's XML. The styles that it names are in assets/word/word/styles.xml."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from xml.sax.saxutils import escape

from PIL import Image

from pyglmr.report.tree import Child, Node, save_picture, visible

# Widths are in twentieths of a point. The page is A4, on its side.
_PAGE, _PADDING, _CHARACTER, _INCH = 15138, 100, 110, 1440
_TALLEST_PICTURE = 2.8
# No text holds this character, which parts the XML from the pictures that pandoc embeds.
_PICTURE = "\0"
_INLINE = frozenset({"anchor", "badge", "chip", "link", "mark", "mono", "sign", "span", "token"})
_INK = {
    "identical": ("17693A", "E6F4EA"),
    "equivalent": ("0D6A70", "E0F3F4"),
    "r-is-wrong": ("1F4E8C", "E5EEFB"),
    "unstable": ("7D5300", "FDF2D5"),
    "accepted": ("7D5300", "FDF2D5"),
    "still-in-r": ("7D5300", "FDF2D5"),
    "not-compared": ("5A6575", "EEF1F5"),
    "r-fails": ("B3261E", "FDECEB"),
    "different": ("B3261E", "FDECEB"),
    "not-migrated": ("76339C", "F4EAFA"),
}
_SOFT, _RULE, _SHADE = "5A6575", "D5DAE2", "F6F8FA"
# The colour of text, by the style of its node.
_COLOURS = {
    "r": "1F4E8C",
    "python": "8A5A00",
    "comment": "667080",
    "string": "17693A",
    "number": "9A4A00",
    "keyword": "76339C",
    "warning": "7D5300",
    "error": "B3261E",
} | dict.fromkeys(("port", "facts", "echo", "cut", "compared"), _SOFT)
_PARAGRAPH_STYLES = {
    "caption": "Note",
    "condition": "Code",
    "item": "Item",
    "note": "Note",
    "paragraph": "BodyText",
    "rubric": "Rubric",
    "source": "Source",
}
# A column of a table is as wide as its longest text, up to this number of characters.
_LONGEST = 64
# Sizes of output in half points, and a character's width for each, in twentieths of a point.
_CODE_SIZE, _LEAST_CODE_SIZE, _CODE_CHARACTER = 14, 10, 6.1


@dataclass(frozen=True, slots=True)
class _Font:
    colour: str = ""
    fill: str = ""
    bold: bool = False
    mono: bool = False
    # In half points.
    size: int = 0

    def run(self, text: str) -> str:
        properties = [
            '<w:rStyle w:val="VerbatimChar"/><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>'
            if self.mono
            else "",
            "<w:b/>" if self.bold else "",
            f'<w:color w:val="{self.colour}"/>' if self.colour else "",
            f'<w:sz w:val="{self.size}"/>' if self.size else "",
            _shade(self.fill),
        ]
        lines = visible(text).expandtabs().split("\n")
        texts = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in lines)
        return f"<w:r><w:rPr>{''.join(properties)}</w:rPr>{'<w:br/>'.join(texts)}</w:r>"


@dataclass(frozen=True, slots=True)
class _Box:
    """A cell of a table."""

    content: str
    fill: str = ""
    span: int = 1


class WordWriter:
    """Spells the nodes of one document. Pictures are written to `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Pandoc numbers its own bookmarks from 20 up.
        self._bookmarks = itertools.count(1_000_000)

    def spell(self, top: Node) -> list[str]:
        """XML at the even places, and at the odd ones a picture: its file, and its inches wide."""
        return self._block(top, _PAGE).split(_PICTURE)

    def _blocks(self, children: Iterable[Child], width: int, font: _Font, style: str) -> str:
        """Each run of text among the children makes one paragraph of the given style."""
        return "".join(
            _paragraph(self._runs(group, font), style)
            if is_text
            else "".join(self._block(one, width) for one in group if isinstance(one, Node))
            for is_text, group in itertools.groupby(children, _is_inline)
        )

    def _block(self, one: Node, width: int) -> str:
        font = _Font(colour=_COLOURS.get(one.style, ""))
        match one.kind:
            case "toggle" | "fold":
                return ""
            case "break":
                return _paragraph('<w:r><w:br w:type="page"/></w:r>', "Gap")
            case "picture":
                return self._picture(one, width)
            case "card":
                return self._card(one, width)
            case "banner" | "tiles" | "panels":
                return self._boxes(one, width)
            case "table":
                return self._table(one, width)
            case "output":
                return self._output(one, width)
            case "item":
                return self._blocks(("• ", *one.children), width, font, "Item")
            case "paragraph" if one.style == "facts":
                return self._blocks(one.children, width, font, "Side")
            case "together":
                intro, table = _nodes(one)
                return self._blocks(intro.children, width, font, "Lead") + self._table(table, width)
            case "input":
                return self._blocks(one.children, width, font, "Side")
            case "anchor":
                return _paragraph(self._runs([one], font), "Gap")
        return self._blocks(one.children, width, font, _PARAGRAPH_STYLES.get(one.kind, "Compact"))

    def _runs(self, children: Iterable[Child], font: _Font) -> str:
        return "".join(
            font.run(one) if isinstance(one, str) else self._inline(one, font) for one in children
        )

    def _inline(self, one: Node, font: _Font) -> str:
        if one.kind == "anchor":
            number = next(self._bookmarks)
            start = f'<w:bookmarkStart w:id="{number}" w:name="{one.name}"/>'
            return f'{start}<w:bookmarkEnd w:id="{number}"/>'
        if one.kind == "link":
            runs = self._runs(one.children, replace(font, colour=_COLOURS["r"]))
            return f'<w:hyperlink w:anchor="{one.name}">{runs}</w:hyperlink>'
        font = replace(font, colour=_COLOURS.get(one.style, font.colour))
        if one.kind == "badge":
            font = _Font(*_INK[one.style], bold=True)
        elif one.kind == "mark":
            font = replace(font, fill="F9D66B", bold=True)
        elif one.kind == "mono":
            font = replace(font, mono=True)
        elif one.kind == "chip" or one.style in ("strong", "large"):
            font = replace(font, bold=True, size=30 if one.style == "large" else 0)
        space = (
            font.run({"sign": " ", "chip": "   "}[one.kind]) if one.kind in ("sign", "chip") else ""
        )
        return self._runs(one.children, font) + space

    def _output(self, output: Node, width: int) -> str:
        """Wide output shrinks before it wraps."""
        lines = _nodes(output)
        # One more character stands after each line's sign.
        fitting = int(width / (_CODE_CHARACTER * (max(map(_count_characters, lines)) + 1)))
        size = 0 if fitting >= _CODE_SIZE else max(fitting, _LEAST_CODE_SIZE)
        fills = {"changed": _INK["different"][1]}
        fonts = (
            _Font(_COLOURS.get(one.style, ""), fills.get(one.style, ""), size=size) for one in lines
        )
        return "".join(
            self._blocks(line.children, width, font, "Code")
            for line, font in zip(lines, fonts, strict=True)
        )

    def _picture(self, picture: Node, width: int) -> str:
        file = save_picture(picture, self._folder)
        with Image.open(self._folder / file) as image:
            inches = min(width / _INCH, _TALLEST_PICTURE * image.width / image.height)
        return f"{_PICTURE}{file} {inches:.2f}in{_PICTURE}"

    def _card(self, card: Node, width: int) -> str:
        ink, wash = _INK[card.style.split()[0]]
        parts = [one for one in card.children if isinstance(one, Node) and one.kind != "fold"]
        sides = [side for one in parts if one.kind == "sides" for side in _nodes(one)]
        count = max(len(sides) // 2, 1)
        room = width // count - 2 * _PADDING
        rows = []
        for part in parts:
            if part.kind == "header":
                runs = "<w:r><w:tab/></w:r>".join(
                    self._runs([one], _Font()) for one in part.children
                )
                rows.append([_Box(_paragraph(runs, "CardHeader"), span=count)])
            elif part.kind == "sides":
                rows.append([_Box(self._block(side, room), _SHADE) for side in sides[::2]])
                if any(side.children for side in sides[1::2]):
                    rows.append([_Box(self._block(side, room)) for side in sides[1::2]])
            else:
                is_plain = part.kind != "note" or part.style == "compared"
                rows.append([_Box(self._block(part, width), "" if is_plain else wash, count)])
        borders = {"top": _RULE, "left": ink, "bottom": _RULE, "right": _RULE, "insideV": _RULE}
        return _grid(rows, [width // count] * count, borders)

    def _boxes(self, group: Node, width: int) -> str:
        """The banner, or a row of tiles or of panels."""
        if group.kind == "banner":
            ink, wash = _INK[group.style]
            title, detail = group.children
            content = _paragraph(self._runs([title], _Font(ink)), "Compact")
            content += _paragraph(self._runs([detail], _Font()), "BodyText")
            return _grid([[_Box(content, wash)]], [width], {"left": ink})
        boxes = [
            _Box("".join(self._blocks([one], width, _Font(), "Compact") for one in box.children))
            for box in _nodes(group)
        ]
        borders = dict.fromkeys(("top", "left", "bottom", "right", "insideV"), _RULE)
        return _grid([boxes], [width // len(boxes)] * len(boxes), borders)

    def _table(self, table: Node, width: int) -> str:
        rows = [_nodes(row) for row in _nodes(table)]
        if not rows:
            return ""
        lengths = [
            min(_LONGEST, max(map(_count_characters, column))) + 3
            for column in zip(*rows, strict=True)
        ]
        if is_signed := table.style == "signatures":
            lengths = [1, 3, 1, 3]
        if table.style == "printed":
            width = min(width, _CHARACTER * sum(lengths))
        boxes = [[self._cell(cell, width, table.style) for cell in row] for row in rows]
        borders = dict.fromkeys(
            ("bottom", "insideH", "insideV") if is_signed else ("bottom", "insideH"), _RULE
        )
        widths = [width * length // sum(lengths) for length in lengths]
        return _grid(boxes, widths, borders, has_header=rows[0][0].kind == "head")

    def _cell(self, cell: Node, width: int, table_style: str) -> _Box:
        font = _Font(_SOFT, bold=True) if cell.kind == "head" else _Font()
        style = "Figures" if cell.style == "right" else "Cell"
        if table_style == "signatures":
            style = "Rubric" if cell.kind == "head" else "Signature"
        return _Box(self._blocks(cell.children, width, font, style))


def _is_inline(child: Child) -> bool:
    return isinstance(child, str) or child.kind in _INLINE


def _nodes(parent: Node) -> list[Node]:
    return [child for child in parent.children if isinstance(child, Node)]


def _count_characters(child: Child) -> int:
    return len(child) if isinstance(child, str) else sum(map(_count_characters, child.children))


def _shade(fill: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>' if fill else ""


def _paragraph(runs: str, style: str) -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def _grid(
    rows: Sequence[Sequence[_Box]],
    widths: list[int],
    borders: dict[str, str],
    has_header: bool = False,
) -> str:
    """A table, and the paragraph without which Word would join it to the next one."""
    edges = "".join(
        f'<w:{edge} w:val="single" w:sz="{4 if colour == _RULE else 24}" w:color="{colour}"/>'
        for edge, colour in borders.items()
    )
    properties = (
        f'<w:tblStyle w:val="Layout"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblBorders>{edges}</w:tblBorders><w:tblLayout w:type="fixed"/>'
    )
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    head = f"<w:tblPr>{properties}</w:tblPr><w:tblGrid>{columns}</w:tblGrid>"
    return f"<w:tbl>{head}{''.join(_rows(rows, widths, has_header))}</w:tbl>{_paragraph('', 'Gap')}"


def _rows(rows: Sequence[Sequence[_Box]], widths: list[int], has_header: bool) -> Iterator[str]:
    for at, row in enumerate(rows):
        yield "<w:tr>"
        if has_header:
            yield f"<w:trPr><w:cantSplit/>{'' if at else '<w:tblHeader/>'}</w:trPr>"
        for column, box in enumerate(row):
            width = sum(widths[column : column + box.span])
            size = f'<w:tcW w:w="{width}" w:type="dxa"/><w:gridSpan w:val="{box.span}"/>'
            # Word refuses a file in which a cell has no paragraph.
            content = box.content or _paragraph("", "Gap")
            yield f"<w:tc><w:tcPr>{size}{_shade(box.fill)}</w:tcPr>{content}</w:tc>"
        yield "</w:tr>"
