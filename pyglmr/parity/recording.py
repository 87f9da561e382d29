"""What a script did, statement by statement, and the file that holds it. See docs/recordings.md."""

from __future__ import annotations

import hashlib
import json
import platform
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.safe_writes import replace_atomically
from pyglmr.parity.recorder.storage import Store
from pyglmr.parity.values import Value

FORMAT = "pyglmr-recording"
VERSION = 2
# Both sides start from this seed, so that a script which sets none can be compared too.
SEED = 20_240_229
_PLAIN: tuple[str, ...] = (
    "text",
    "messages",
    "notes",
    "tried",
    "warnings",
    "error",
    "random",
    "inline",
    "clocks",
)
_PLAIN += ("removed",)
_VALUES = ("printed", "written", "base_graphics", "ggplots")
_NAMED_VALUES = ("assigned", "files")


@dataclass(slots=True)
class Step:
    """What one R statement, or one cell of a twin, did."""

    line: int = 0
    text: str = ""
    # Standard error, but for what packages say of themselves and the errors that `try` writes.
    messages: str = ""
    notes: list[str] = field(default_factory=list)
    tried: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    printed: list[Value] = field(default_factory=list)
    # The numbers given to `cat`.
    written: list[Value] = field(default_factory=list)
    assigned: dict[str, Value] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    # Each file that it was the last to write, as the script left it.
    files: dict[str, Value] = field(default_factory=dict)
    # The readings that the script took: one number for the clock, and five for `proc.time`.
    clocks: list[list[float]] = field(default_factory=list)
    # What was plotted, in each graphics system's own terms.
    base_graphics: list[Value] = field(default_factory=list)
    ggplots: list[Value] = field(default_factory=list)
    # PNG files.
    figures: list[bytes] = field(default_factory=list)
    # Whether it moved R's random stream.
    random: bool = False
    # In format 1, the text of each piece of R code in the prose that follows.
    inline: dict[str, str] = field(default_factory=dict)
    # In a cell of several statements, the errors after the first.
    later_errors: list[str] = field(default_factory=list)


@dataclass(slots=True)
class CellStep(Step):
    # The warnings that claim to be R's, each of which R must give too.
    r_warnings: list[str] = field(default_factory=list)
    # The text of each departure that took effect, by name.
    departures: dict[str, str] = field(default_factory=dict)
    # Why it is not migrated.
    gap: str | None = None
    # The code that ran in R, through the bridge.
    in_r: list[str] = field(default_factory=list)


def join_steps(steps: Sequence[Step]) -> Step:
    """Consecutive steps as one."""
    errors = [step.error for step in steps if step.error is not None]
    assigned: dict[str, Value] = {}
    for step in steps:
        assigned = {name: one for name, one in assigned.items() if name not in step.removed}
        assigned |= step.assigned
    return Step(
        line=steps[0].line if steps else 0,
        text="".join(step.text for step in steps),
        messages="".join(step.messages for step in steps),
        notes=[note for step in steps for note in step.notes],
        tried=[error for step in steps for error in step.tried],
        files={name: value for step in steps for name, value in step.files.items()},
        clocks=[reading for step in steps for reading in step.clocks],
        warnings=[warning for step in steps for warning in step.warnings],
        error=next(iter(errors), None),
        printed=[value for step in steps for value in step.printed],
        written=[value for step in steps for value in step.written],
        assigned=assigned,
        removed=[name for step in steps for name in step.removed],
        base_graphics=[value for step in steps for value in step.base_graphics],
        ggplots=[value for step in steps for value in step.ggplots],
        figures=[figure for step in steps for figure in step.figures],
        random=any(step.random for step in steps),
        later_errors=errors[1:],
    )


def describe_system() -> str:
    """This machine's operating system and processor, and nothing that would identify it."""
    return f"{platform.system()} {platform.machine()}"


@dataclass(slots=True)
class Recording:
    script: str
    # The digest of each file that the script read, by its path from the script's folder.
    inputs: dict[str, str]
    # Of R, then of its packages.
    versions: dict[str, str]
    steps: list[Step]
    sample_kind: str | None = None
    version: int = VERSION
    # What stood, before R ran, at each path that it changed: "file", "folder" or "absent".
    found: dict[str, str] = field(default_factory=dict)
    # Whether it holds every value whole. If not, its values carry their floors.
    keeps_data: bool = True
    # The digest of the script's statements, less comments and layout. An older one lacks it.
    code: str = ""
    # When R ran, in ISO 8601, and on what. An older recording lacks them.
    date: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    system: str = field(default_factory=describe_system)

    @property
    def has_drawn(self) -> bool:
        return any(step.base_graphics or step.ggplots for step in self.steps)


def file_digest(path: Path) -> str:
    """SHA-256, with CRLF read as LF so that a checkout on Windows changes nothing."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20) + file.readline():
            digest.update(block.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def save(recording: Recording, path: Path) -> None:
    store = Store(keeps_floors=not recording.keeps_data)
    steps = [_store_step(step, store) for step in recording.steps]
    head = {"format": FORMAT, "version": VERSION, "script": recording.script}
    head |= {"code": recording.code} if recording.code else {}
    head |= {"inputs": recording.inputs, "versions": recording.versions}
    head |= {"date": recording.date, "system": recording.system}
    head |= {"found": recording.found, "keeps_data": recording.keeps_data}
    head |= {"sample_kind": recording.sample_kind, "checksum": _checksum(steps)}
    # One statement or array a line, so that version control shows what changed.
    rows = [f"{_dumps(key)}: {_dumps(value)}" for key, value in head.items()]
    rows.append('"statements": [\n' + ",\n".join(map(_dumps, steps)) + "\n]")
    blobs = (f'"{key}": "{blob}"' for key, blob in store.blobs.items())
    rows.append('"blobs": {\n' + ",\n".join(blobs) + "\n}")
    with replace_atomically(path) as draft:
        draft.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8", newline="\n")


def load(path: Path) -> Recording:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != FORMAT:
            raise ValueError("it is another kind of file")
        if content["version"] <= VERSION:
            return _restore_recording(content)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        zlib.error,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise PyglmrError(f"the recording {path} is damaged ({cause}); record it again") from None
    raise PyglmrError(
        f"the recording {path} has format {content['version']}, and this release reads up to "
        f"format {VERSION}; upgrade pyglmr"
    )


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _checksum(steps: list[Any]) -> str:
    """Blobs are named by their digests, so this covers them too."""
    return hashlib.sha256(_dumps(steps).encode()).hexdigest()


def _store_step(step: Step, store: Store) -> dict[str, Any]:
    entry: dict[str, Any] = {"line": step.line} | {name: getattr(step, name) for name in _PLAIN}
    entry |= {name: [store.put(value) for value in getattr(step, name)] for name in _VALUES}
    for key in _NAMED_VALUES:
        entry[key] = {name: store.put(value) for name, value in getattr(step, key).items()}
    entry["figures"] = [store.put_bytes(figure) for figure in step.figures]
    return {key: held for key, held in entry.items() if held or (key, held) == ("error", "")}


def _restore_recording(content: dict[str, Any]) -> Recording:
    if _checksum(content["statements"]) != content["checksum"]:
        raise ValueError("its statements do not match their checksum")
    store = Store(content["blobs"])
    return Recording(
        content["script"],
        dict(content["inputs"]),
        dict(content["versions"]),
        [_restore_step(entry, store) for entry in content["statements"]],
        content["sample_kind"],
        content["version"],
        dict(content.get("found", {})),
        content.get("keeps_data", True),
        content.get("code", ""),
        # A date that cannot be read is damage too.
        content.get("date", "") and datetime.fromisoformat(content["date"]).isoformat(),
        str(content.get("system", "")),
    )


def _restore_step(entry: dict[str, Any], store: Store) -> Step:
    held = {name: entry[name] for name in _PLAIN if name in entry}
    held |= {name: [store.get(value) for value in entry.get(name, ())] for name in _VALUES}
    for key in _NAMED_VALUES:
        held[key] = {name: store.get(value) for name, value in entry.get(key, {}).items()}
    figures = [store.get_bytes(key) for key in entry.get("figures", ())]
    return Step(entry["line"], figures=figures, **held)
