"""Lines of text to records of fields, by R's rules for separators, quotes and comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pyglmr.base.io.sources import SourceText
from pyglmr.core.conditions import PyglmrError, warn

BLANKS = " \t"


@dataclass(frozen=True, slots=True)
class Dialect:
    # "" stands for any run of spaces and tabs.
    sep: str
    quote: str
    comment: str = ""
    strip: bool = False
    skip_blank: bool = True
    # Whether a quote that encloses no field (l'eau, 5" disk) is a character like another.
    lenient: bool = False
    # Whether a line that holds "" and no more is a record. R takes it for a blank line.
    keeps_empty_text: bool = False
    # readr's rules: a quote opens nothing inside a field, two quotes may stay two, and a line of
    # tabs is blank.
    inner_quotes: bool = True
    doubled_quotes: bool = True
    white_is_blank: bool = False


class Record(NamedTuple):
    # The numbers of its first and last lines, from 1.
    line: int
    last_line: int
    fields: list[str]


class Records:
    """The records of a text, read as they are asked for."""

    def __init__(self, text: SourceText, dialect: Dialect, skip: int = 0) -> None:
        self.text, self.dialect = text, dialect
        # The first line where a quote was kept as a character.
        self.stray_quote: int | None = None
        # The first line where a backslash was taken to escape a quote.
        self.escaped_quote: int | None = None
        self._lines, self._number = text.lines(skip), skip
        self._special = re.compile(f"[\0{re.escape(dialect.quote + dialect.comment)}]")
        stops = dialect.comment + (dialect.sep + dialect.quote if dialect.sep else BLANKS)
        self._plain = re.compile(f"[^{re.escape(stops)}]*")
        inside = r"((?:[^{0}]+|{0}{0})*+)({0}?)" if dialect.sep else r"((?:[^{0}\\]+|\\.?)*+)({0}?)"
        self._inside = {mark: re.compile(inside.format(re.escape(mark))) for mark in dialect.quote}

    def __iter__(self) -> Iterator[Record]:
        sep, strip = self.dialect.sep, self.dialect.strip
        for line in self._lines:
            first = self._number = self._number + 1
            if self.dialect.white_is_blank and not line.strip(BLANKS):
                continue
            if self._special.search(line):
                fields = self._separated(line) if sep else self._spaced(line)
            elif not sep:
                fields = list(filter(None, line.replace("\t", " ").split(" ")))
            else:
                fields = line.split(sep)
                fields = [field.strip(BLANKS) for field in fields] if strip else fields
            is_kept = self.dialect.keeps_empty_text and line == '""'
            if len(fields) > 1 or any(fields) or is_kept or not self.dialect.skip_blank:
                yield Record(first, self._number, fields or [""])

    def _run(self, line: str, place: int) -> tuple[str, int]:
        match = self._plain.match(line, place)
        assert match
        return match[0], match.end()

    def _separated(self, line: str) -> list[str]:
        fields: list[str] = []
        parts, place = [], 0
        while True:
            run, place = self._run(line, place)
            parts.append(run)
            mark = line[place : place + 1]
            if mark in self._inside:
                starts_field = len(parts) == 1 and not run.strip(BLANKS)
                if starts_field and (escaped := self._escaped(line, place)):
                    parts.append(escaped[1].replace('\\"', '"'))
                    place = escaped.end()
                elif self._opens(line, place, starts_field):
                    inside, line, place = self._quoted(line, place)
                    doubled = self.dialect.doubled_quotes
                    parts.append(inside.replace(mark * 2, mark) if doubled else inside)
                else:
                    parts.append(mark)
                    place += 1
                continue
            if self.dialect.strip:
                parts[0] = parts[0].lstrip(BLANKS)
                parts[-1] = parts[-1].rstrip(BLANKS)
            fields.append("".join(parts))
            if mark != self.dialect.sep:
                return fields
            parts, place = [], place + 1

    def _spaced(self, line: str) -> list[str]:
        fields, place = [], 0
        while (mark := line[place : place + 1]) not in ("", self.dialect.comment):
            if mark in BLANKS:
                place += 1
            elif mark in self._inside and self._opens(line, place, True):
                inside, line, place = self._quoted(line, place)
                fields.append(
                    re.sub(rf"\\\\|\\({re.escape(mark)})", lambda m: m[1] or m[0], inside)
                )
            else:
                run, place = self._run(line, place)
                fields.append(run)
        return fields

    def _escaped(self, line: str, place: int) -> re.Match[str] | None:
        """A field as `write.table` quotes it, "a \\"b\\" c", if R's rules leave it in pieces."""
        if not self.dialect.lenient or '\\"' not in line or line[place] != '"':
            return None
        usual = self._inside['"'].match(line, place + 1)
        if not usual or not self._run(line, usual.end())[0].strip(BLANKS):
            return None
        pattern = re.compile(rf'"((?:\\"|[^"])*)"(?={re.escape(self.dialect.sep)}|$)')
        if match := pattern.match(line, place):
            self.escaped_quote = self.escaped_quote or self._number
        return match

    def _opens(self, line: str, place: int, starts_field: bool) -> bool:
        mark = line[place]
        if not starts_field and not self.dialect.inner_quotes:
            return False
        if not self.dialect.lenient or (mark == '"' and starts_field):
            return True
        if mark == '"' or starts_field:
            match = self._inside[mark].match(line, place + 1)
            if match and match[2] and (starts_field or self.dialect.sep not in match[1]):
                return True
        self.stray_quote = self.stray_quote or self._number
        return False

    def _quoted(self, line: str, place: int) -> tuple[str, str, int]:
        """What the quote at `place` encloses, and the line and place where it ends."""
        pattern, opened, parts = self._inside[line[place]], self._number, []
        place += 1
        while match := pattern.match(line, place):
            parts.append(match[1])
            if match[2]:
                rest = self._run(line, match.end())[0]
                if self.dialect.lenient and len(parts) > 1 and rest.strip():
                    raise self._unclosed(opened)
                return "\n".join(parts), line, match.end()
            if (following := next(self._lines, None)) is None:
                break
            line, place, self._number = following, 0, self._number + 1
        if self.dialect.lenient:
            raise self._unclosed(opened)
        warn("EOF within quoted string")
        return "\n".join(parts) + "\n", "", 0

    def _unclosed(self, line: int) -> PyglmrError:
        return PyglmrError(
            f"EOF within quoted string: the quote on line {line} of '{self.text.name}' is never "
            'closed. If quotes are part of the text, give quote="".'
        )
