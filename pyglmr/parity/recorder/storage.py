"""Values as JSON. Arrays are compressed, and stored once under their digest."""

from __future__ import annotations

import base64
import hashlib
import json
import math
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.parity.values import DTYPES, Abstract, Fingerprint, Value

if TYPE_CHECKING:
    from pyglmr.core.vector import Array

MOST_INLINE = 4
_LAYOUTS = {"logical": "u1", "integer": "<i8", "double": "<f8"}


class Store:
    def __init__(self, blobs: dict[str, str] | None = None, keeps_floors: bool = False) -> None:
        self.blobs, self.keeps_floors = blobs or {}, keeps_floors
        self._arrays: dict[tuple[str, str], Array] = {}
        # By its id, each fingerprint met and its entry: steps share those of unchanged columns.
        self._fingerprints: dict[int, tuple[Fingerprint, dict[str, Any]]] = {}

    def put(self, value: Value) -> dict[str, Any]:
        entry: dict[str, Any] = {"type": value.kind}
        if value.fingerprint:
            entry["fingerprint"] = self._put_fingerprint(value.fingerprint)
        elif value.kind in DTYPES:
            entry["data"] = self._put_array(value.kind, value.data)
        if value.na is not None:
            entry["na"] = self._put_array("integer", np.flatnonzero(value.na))
        if self.keeps_floors and value.kind in ("double", "character") and np.any(value.floor):
            floors = np.atleast_1d(value.floor)
            entry["floor"] = self._put_array(
                "double", floors[:1] if np.ptp(floors) == 0 else floors
            )
        optional = {
            "class": list(value.classes),
            "text": value.text,
            "parts": [self.put(part) for part in value.parts],
            "attributes": {name: self.put(held) for name, held in value.attributes.items()},
        }
        return entry | {key: held for key, held in optional.items() if held}

    def get(self, entry: dict[str, Any]) -> Value:
        value = Value(
            entry["type"],
            parts=[self.get(part) for part in entry.get("parts", ())],
            attributes={name: self.get(held) for name, held in entry.get("attributes", {}).items()},
            classes=tuple(entry.get("class", ())),
            text=entry.get("text", ""),
        )
        if "data" in entry:
            value.data = self._get_array(value.kind, entry["data"])
        if "na" in entry:
            value.na = np.zeros(len(value.data), bool)
            value.na[self._get_array("integer", entry["na"])] = True
        if held := entry.get("abstract"):
            sums = self._get_array("double", held["sums"])
            value.abstract = Abstract(held["length"], held["gaps"], held["exact"], sums)
        if held := entry.get("fingerprint"):
            value.data = np.zeros(0, DTYPES[value.kind])
            value.fingerprint = self._get_fingerprint(held)
        if "floor" in entry:
            value.floor = self._get_array("double", entry["floor"])
        return value

    def _put_fingerprint(self, fingerprint: Fingerprint) -> dict[str, Any]:
        if known := self._fingerprints.get(id(fingerprint)):
            return known[1]
        # JSON's numbers cannot hold 64 bits, so the digests always go to a blob.
        digests = self.put_bytes(fingerprint.digests.astype("<i8").tobytes())
        entry: dict[str, Any] = {"length": fingerprint.length, "digests": digests}
        if len(fingerprint.scales):
            entry["scales"] = self._put_array("double", fingerprint.scales)
            entry["sums"] = self._put_array("double", fingerprint.sums)
        if fingerprint.spelled:
            entry["spelled"] = self._put_fingerprint(fingerprint.spelled)
        self._fingerprints[id(fingerprint)] = fingerprint, entry
        return entry

    def _get_fingerprint(self, entry: dict[str, Any]) -> Fingerprint:
        return Fingerprint(
            entry["length"],
            np.frombuffer(self.get_bytes(entry["digests"]), "<i8"),
            self._get_array("double", entry.get("scales", [])),
            self._get_array("double", entry.get("sums", [])),
            self._get_fingerprint(entry["spelled"]) if "spelled" in entry else None,
        )

    def put_bytes(self, content: bytes) -> str:
        key = _key(content)
        if key not in self.blobs:
            self.blobs[key] = base64.b64encode(zlib.compress(content)).decode()
        return key

    def get_bytes(self, key: str) -> bytes:
        content = zlib.decompress(base64.b64decode(self.blobs[key]))
        if _key(content) != key:
            raise ValueError(f"the array {key} does not match its digest")
        return content

    def _put_array(self, kind: str, data: Array) -> list[Any] | str:
        if len(data) <= MOST_INLINE:
            items = data.tolist()
            return [x if kind != "double" or math.isfinite(x) else str(x) for x in items]
        if kind == "character":
            return self.put_bytes(json.dumps(data.tolist()).encode())
        # The first bytes of all items, then the second...: like bytes compress far better.
        planes = data.astype(_LAYOUTS[kind]).view(np.uint8).reshape(len(data), -1).T
        return self.put_bytes(planes.tobytes())

    def _get_array(self, kind: str, held: list[Any] | str) -> Array:
        if isinstance(held, list):
            return np.array([float(x) for x in held] if kind == "double" else held, DTYPES[kind])
        if (kind, held) not in self._arrays:
            self._arrays[kind, held] = _array(kind, self.get_bytes(held))
        return self._arrays[kind, held]


def _key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _array(kind: str, content: bytes) -> Array:
    if kind == "character":
        return np.array(json.loads(content), object)
    layout = np.dtype(_LAYOUTS[kind])
    planes = np.frombuffer(content, np.uint8).reshape(layout.itemsize, -1)
    return np.frombuffer(planes.T.tobytes(), layout).astype(DTYPES[kind])
