"""A batch's output under review, and the file of saved reviews that the training commands read."""

import hashlib
import tempfile
from itertools import chain
from pathlib import Path
from statistics import fmean
from threading import Lock
from typing import Any, NamedTuple

import msgspec
from filelock import FileLock

from esr.cli.output import destination
from esr.errors import InputError, RecordError, UsageError
from esr.files import json_line
from esr.reading import Fields, Source, check_text
from esr.record import Record
from esr.web.evidence import Status, status

_PREVIEW_CHARACTERS = 120
_PAGE_ITEMS = 50


class _Entry(NamedTuple):
    status: Status
    support: float
    offset: int
    key: bytes
    id: str
    preview: str
    has_text: bool


def _key(record: Record) -> bytes:
    """Ids repeat between batches, so a review belongs to an id and a text."""
    return hashlib.sha256(msgspec.json.encode([record.id, record.text])).digest()


def _support(record: Record) -> float:
    """A checked record's support. For our own summary, the share of candidates that passed the check."""
    if record.support is not None:
        return record.support
    return fmean(not candidate.problems for candidate in record.candidates) if record.candidates else 1.0


def _entry(record: Record, offset: int) -> _Entry:
    preview = record.error or record.summary or record.text
    if len(preview) > _PREVIEW_CHARACTERS:
        preview = preview[:_PREVIEW_CHARACTERS] + "…"
    has_text = bool(record.text.strip())
    return _Entry(status(record), _support(record), offset, _key(record), str(record.id), preview, has_text)


class Review:
    """The records, the doubtful first. They wait in a temporary file, since a batch may not fit in memory."""

    def __init__(self, batch: Path, saved: Path) -> None:
        if saved.suffix != ".jsonl":
            raise UsageError(f"Reviews are saved as JSON Lines, so the name {saved} should end in .jsonl.")
        source = Source(batch, Fields())
        if saved.exists() and batch.exists() and saved.samefile(batch):
            raise UsageError(f"{saved} is the batch itself. Save the reviews to another file.")
        if not saved.parent.is_dir():
            raise InputError(f"Cannot write {saved}: there is no folder {saved.parent}.")
        self._names, self._path, self._saved = (batch.name, saved.name), saved, _read_reviews(saved)
        self._spool, self._lock = tempfile.TemporaryFile(), Lock()  # noqa: SIM115 (open as long as the server runs)
        self._entries, summarized = [], False
        for record in source:
            self._entries.append(_entry(record, self._spool.tell()))
            self._spool.write(f"{record.to_json()}\n".encode())
            summarized |= record.summary is not None
        if not summarized:
            raise InputError(f"{batch} has no summary to review. Give the JSON Lines of `esr summarize` or `check`.")
        self._entries.sort(key=lambda entry: (entry.status.rank, entry.support))

    def __len__(self) -> int:
        return len(self._entries)

    def listing(self, position: int) -> dict[str, Any]:
        """The page of the list that holds `position`, and the next record from there on that awaits a review."""
        saved = [entry.key in self._saved for entry in self._entries]
        start = position - position % _PAGE_ITEMS
        waiting = (
            n for n in chain(range(position, len(self)), range(position)) if not saved[n] and self._entries[n].has_text
        )
        items = [
            {
                "position": n,
                "id": e.id,
                "preview": e.preview,
                "status": str(e.status),
                "tone": e.status.tone,
                "saved": saved[n],
            }
            for n, e in enumerate(self._entries[start : start + _PAGE_ITEMS], start)
        ]
        return {
            "batch": self._names[0],
            "file": self._names[1],
            "total": len(saved),
            "saved": sum(saved),
            "next": next(waiting, None),
            "items": items,
        }

    def _original(self, position: int) -> Record:
        with self._lock:
            self._spool.seek(self._entries[position].offset)
            return msgspec.json.decode(self._spool.readline(), type=Record)

    def open(self, position: int) -> tuple[Record, str | None]:
        """A record as it was last saved, with the summary that was accepted for it."""
        if line := self._saved.get(self._entries[position].key):
            record = msgspec.json.decode(line, type=Record)
            return record, record.meta["reference"]
        return self._original(position), None

    def save(self, position: int, steered: Record | None, summary: str) -> None:
        """Keep the pins and drops of `steered`, and `summary` as the reference. An earlier review is replaced."""
        original = self._original(position)
        record = steered or self.open(position)[0]
        if _key(record) != _key(original):
            raise RecordError("The record is not the one under review. Reload the page.")
        check_text(record.text)
        if not (summary := summary.strip()):
            raise RecordError("Write the summary to save.")
        record.error, record.meta = None, dict(original.meta)
        if "reference" in record.meta:
            record.meta.setdefault("original_reference", record.meta["reference"])
        record.meta |= {"reference": summary, "review": "accepted" if summary == record.summary else "edited"}
        # Another server may save into the same file, so it is read again under a lock.
        with FileLock(f"{self._path}.lock"):
            saved = _read_reviews(self._path) | {_key(record): json_line(record)}
            with destination(self._path, []) as file:
                file.writelines(f"{line}\n" for line in saved.values())
            self._saved = saved


def _read_reviews(path: Path) -> dict[bytes, str]:
    saved = {}
    for record in Source(path, Fields()) if path.exists() and path.stat().st_size else []:
        if record.error or "review" not in record.meta or not isinstance(record.meta.get("reference"), str):
            raise InputError(f"{path} holds something other than reviews, and is left alone. Save to another file.")
        saved[_key(record)] = json_line(record)
    return saved
