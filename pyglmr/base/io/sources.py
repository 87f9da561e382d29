"""The bytes and the text of a file, an address or an open stream."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyglmr.base.vectors.coercion import single, strings
from pyglmr.core.conditions import PyglmrError, suggestion
from pyglmr.core.departures import FILE_DIALECT
from pyglmr.core.safe_writes import expand_path
from pyglmr.core.stray_bytes import KEEP_BYTES

MOST_UNPACKED_BYTES = 2**32
_TIMEOUT_SECONDS = 60
_BLOCK = 2**16
_WHOLE_LINES = re.compile(rb"(?s:.{0,%d})[^\n]*\n?\0?" % _BLOCK)
MAP_HINT = "For a script written elsewhere, give migrate or verify --map OLD=NEW."
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or an archive: try read_excel",
    (b"RDX2\n", b"RDX3\n"): "an R workspace: use load",
    (b"X\n\0\0",): "a saved R object: use read_rds",
}
_USUAL = ["utf_8", "utf_16", "cp1252"]
_ENCODINGS = {"utf-8-bom": "utf-8", "latin1": "cp1252", "ucs-2le": "utf-16-le"}


def location(file: Any) -> str:
    if isinstance(file, str):
        return file
    return os.fspath(file) if isinstance(file, os.PathLike) else str(single(file, "file"))


def name_of(file: Any) -> str:
    return str(getattr(file, "name", "the text")) if hasattr(file, "read") else location(file)


def content(file: Any) -> bytes:
    """The bytes, unpacked if they were packed by gzip, bzip2, xz or zstd, as R's `file` does."""
    stored = file.read() if hasattr(file, "read") else fetch_bytes(location(file))
    if isinstance(stored, str):
        return stored.encode()
    if stored.startswith(_ZSTD_MAGIC):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        return _decompress(zstd.open(io.BytesIO(stored)), name_of(file), zstd.ZstdError)
    for magic, unpacker in _UNPACKERS.items():
        if stored.startswith(magic):
            return _decompress(unpacker(io.BytesIO(stored)), name_of(file), lzma.LZMAError)
    return stored


def fetch_bytes(place: str) -> bytes:
    if place.startswith(("http://", "https://", "ftp://", "file://")):
        from http.client import HTTPException
        from urllib.request import urlopen

        try:
            with urlopen(place, timeout=_TIMEOUT_SECONDS) as response:
                return response.read()
        except (OSError, ValueError, HTTPException) as error:
            raise PyglmrError(
                f"cannot open the connection to '{place}': {error}. {MAP_HINT}"
            ) from None
    path = expand_path(place)
    try:
        return path.read_bytes()
    except OSError as error:
        near = suggestion(path.name, (other.name for other in path.parent.glob("*")))
        near = near if isinstance(error, FileNotFoundError) else ""
        raise PyglmrError(
            "cannot open the connection",
            detail=f"cannot open file '{place}': {error.strerror}{near}\n{MAP_HINT}",
        ) from None


def _decompress(stream: io.BufferedIOBase, name: str, damage: type[Exception]) -> bytes:
    whole = io.BytesIO()
    try:
        while block := stream.read(2**22):
            if whole.write(block) and whole.tell() > MOST_UNPACKED_BYTES:
                raise PyglmrError(f"'{name}' unpacks to more than {MOST_UNPACKED_BYTES:,} bytes")
    except (OSError, EOFError, zlib.error, damage) as error:
        raise PyglmrError(f"error reading from connection: '{name}' is damaged ({error})") from None
    return whole.getvalue()


@dataclass(frozen=True, slots=True)
class Origin:
    """An ordinary file, as it was at one moment."""

    path: Path
    size: int
    stamps: tuple[int, ...]

    @classmethod
    def of(cls, file: Any) -> Origin | None:
        if hasattr(file, "read") or not os.path.isfile(path := expand_path(location(file))):  # noqa: PTH113
            return None
        found = path.stat()
        stamps = (found.st_ino, found.st_mtime_ns, found.st_ctime_ns)
        return cls(path.absolute(), found.st_size, stamps)

    def is_unchanged(self) -> bool:
        return self == Origin.of(self.path)


@dataclass(frozen=True, slots=True)
class SourceText:
    """Text in UTF-8, with no byte order mark, and with lines that end in a bare newline."""

    name: str
    data: bytes
    # What was done that R would not have done, for the departure's message.
    notes: list[str]
    # The file that holds these very bytes, if one does.
    origin: Origin | None = None

    def offset(self, lines: int) -> int:
        """Where the text goes on after its first `lines`."""
        place = 0
        for _ in range(lines):
            if not (place := self.data.find(b"\n", place) + 1):
                return len(self.data)
        return place

    def lines(self, skip: int = 0) -> Iterator[str]:
        stream = io.BytesIO(self.data)
        stream.seek(self.offset(skip))
        try:
            for line in io.TextIOWrapper(stream, "utf-8", newline="\n"):
                yield line.removesuffix("\n")
        except UnicodeDecodeError:
            # Decoded whole, the text names the line at fault.
            _recode_to_utf8(self.data, "utf-8", self.name)

    def note(self, change: str) -> None:
        if change not in self.notes:
            self.notes.append(change)

    def announce(self) -> None:
        if self.notes:
            FILE_DIALECT.announce(f"'{self.name}' was read with {', '.join(self.notes)}")


def codec(encoding: str) -> str:
    """Python's name for one of R's encodings."""
    try:
        return codecs.lookup(_ENCODINGS.get(encoding.lower(), encoding)).name
    except LookupError:
        raise PyglmrError(f"unsupported conversion from '{encoding}'") from None


def text_of(file: Any, text: Any = None, encoding: str = "") -> SourceText:
    """The text of `file`, or `text` itself, which is one string or a vector of lines."""
    if text is not None:
        file, encoding = io.StringIO("\n".join(strings(text)) + "\n"), "utf-8"
    elif file is None:
        raise PyglmrError('argument "file" is missing, with no default')
    origin = Origin.of(file)
    name, data, notes = name_of(file), content(file), []
    for magics, kind in _NOT_TEXT.items():
        if data.startswith(magics):
            raise PyglmrError(f"'{name}' is not text, but {kind}")
    given = encoding not in ("", "unknown")
    found = codec(encoding) if given else _encoding(data) if FILE_DIALECT.active else "utf-8"
    if found != "utf-8":
        data, notes = _recode_to_utf8(data, found, name), [] if given else [f"the encoding {found}"]
        origin = None
    elif not FILE_DIALECT.active and (kept := _keep_stray_bytes(data)) != data:
        data, origin = kept, None
    if b"\0" in data:
        raise PyglmrError(f"'{name}' appears to contain embedded nulls: name its fileEncoding")
    if b"\r" in data:
        data, origin = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), None
    data = data.removeprefix(codecs.BOM_UTF8)
    return SourceText(name, data, notes, origin if origin and origin.size == len(data) else None)


def _encoding(data: bytes) -> str:
    """The encoding of the first lines that are not ASCII."""
    from charset_normalizer import from_bytes

    starts = range(0, len(data), _BLOCK)
    first = next((start for start in starts if not data[start : start + _BLOCK].isascii()), 0)
    lines = next(_WHOLE_LINES.finditer(data, first))[0]
    # With one character to look at, the library goes by what is valid, not by what looks tidy.
    found = from_bytes(
        lines, steps=1, chunk_size=1, threshold=2, cp_isolation=_USUAL, preemptive_behaviour=False
    ).best()
    # The old Macintosh encoding has a letter for the five bytes that Windows-1252 lacks.
    return codec(found.encoding if found else "mac-roman")


def _keep_stray_bytes(data: bytes) -> bytes:
    """R reads what is not UTF-8 as bytes. In a header, of which it makes names, it stops."""
    if data.isascii():
        return data
    end = found.end() if (found := re.search(rb"[\r\n]", data)) else len(data)
    return data[:end] + data[end:].decode(errors=KEEP_BYTES).encode()


def _recode_to_utf8(data: bytes, encoding: str, name: str) -> bytes:
    """UTF-8, made block by block, which spares a third copy of a large file."""
    blocks, recoded = (
        (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK)),
        io.BytesIO(),
    )
    try:
        recoded.writelines(text.encode() for text in codecs.iterdecode(blocks, encoding))
    except UnicodeError as error:
        sound = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = (recoded.getvalue() + sound).count(b"\n") + 1
        raise PyglmrError(
            f"invalid multibyte string: line {line} of '{name}' is not in {encoding}. "
            "Name its encoding in fileEncoding."
        ) from None
    return recoded.getvalue()
