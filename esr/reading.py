"""From text files, JSON Lines and Python values to records."""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from esr.errors import EsrError, InputError, RecordError
from esr.files import MAX_BYTES, MAX_CHARACTERS, decode, display_name, open_bytes
from esr.record import FORMAT, Candidate, Record

_JSON_OBJECT = re.compile(rb'\s*\{\s*("|\}|$)')
_RECORD_SUFFIXES = {".jsonl", ".ndjson", ".json"}
# Some of these would pass for text, and their markup or columns would end up in the summary.
_OTHER_FORMATS = {".csv", ".tsv", ".html", ".htm", ".xml", ".rtf", ".pdf", ".docx", ".xlsx", ".parquet"}


@dataclass(frozen=True)
class Fields:
    """The input's field names. With `summary` set, that field is the summary to check."""

    text: str = "text"
    reference: str | None = None
    summary: str | None = None


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise RecordError(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if not text.strip():
        raise RecordError("The text is empty or blank.")
    if "\0" in text or re.search("[\ud800-\udfff]", text):
        raise RecordError("The text is binary: it has NUL characters or broken Unicode.")


def references(record: Record) -> list[str]:
    """The reference summaries that came with a record."""
    for name in ("reference", "summary", "summaries"):
        value = record.meta.get(name)
        found = [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str) and v.strip()]
        if found:
            return found
    return []


def to_record(row: Mapping[str, Any], position: int, fields: Fields) -> Record:
    """A record from a row. A row that cannot be used gives a record with `error`, and is kept as its `meta`."""
    try:
        return _convert(dict(row), position, fields)
    except (RecordError, msgspec.ValidationError) as error:
        given = row.get("id")
        return failed(given if type(given) in (str, int) else position, str(error), dict(row))


def failed(id: Any, error: str, meta: dict[str, Any]) -> Record:
    record = Record.new("", id, meta)
    record.error = error
    return record


def _convert(row: dict[str, Any], position: int, fields: Fields) -> Record:
    if isinstance(row.get("candidates"), list):
        row["candidates"] = [{"text": c} if isinstance(c, str) else c for c in row["candidates"]]
    if type(row.get("format")) is int and (row["format"] == FORMAT or "settings" in row):
        if row["format"] != FORMAT:
            raise RecordError(f"The record has format {row['format']}, and this esr reads {FORMAT}. Upgrade esr.")
        extra = {name: row.pop(name) for name in list(row) if name not in Record.__struct_fields__}
        settings = {"style": "prose", "words": None} | msgspec.convert(row.get("settings", {}), dict)
        record = msgspec.convert({"id": position, "meta": {}, **row, "settings": settings}, Record)
        record.meta |= extra
        record.validate()
        return record
    if fields.text not in row:
        raise RecordError(f"There is no field {fields.text!r}, only {', '.join(row) or 'none'}. Pass --text-field.")
    if not isinstance(text := row.pop(fields.text), str):
        raise RecordError(f"The field {fields.text!r} must be a string, not {repr(text)[:40]}.")
    record = Record.new(text, row.pop("id") if type(row.get("id")) in (str, int) else position, row)
    if "candidates" in row:
        record.candidates = msgspec.convert(row.pop("candidates"), list[Candidate] | None)
    if fields.summary is not None:
        if not isinstance(row.get(fields.summary), str):
            raise RecordError(f"There is no summary to check in the field {fields.summary!r}. Pass --summary-field.")
        record.summary = row.pop(fields.summary)
    if fields.reference in row:
        row["reference"] = row.pop(fields.reference)
    record.meta = row
    return record


class Source:
    """One input file. It holds records if its name says so, or if it opens like a JSON object."""

    def __init__(self, path: Path, fields: Fields) -> None:
        self.path, self.fields, self.name = path, fields, display_name(path)
        self.holds_records = False
        self._suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if str(path) != "-" and (path.is_dir() or not path.exists()):
            raise InputError(f"Cannot read {path}: {'it is a folder' if path.is_dir() else 'no such file'}.")
        if self._suffix in _OTHER_FORMATS:
            raise InputError(f"Cannot read {path}: esr takes text and JSON Lines, not {self._suffix}. Convert it.")

    def peek(self) -> None:
        """Learn `holds_records` ahead of reading, if the file can be opened twice."""
        if self.path.is_file():
            with suppress(InputError):
                next(iter(self))

    def __iter__(self) -> Iterator[Record]:
        with open_bytes(self.path) as file:
            lines, opening = iter(lambda: file.readline(MAX_BYTES), b""), []
            for line in lines:
                opening.append(line)
                if first := line.removeprefix(codecs.BOM_UTF8).strip():
                    break
            else:
                raise InputError(f"{self.name} is empty or blank.")
            opens_record = self._suffix != ".txt" and _JSON_OBJECT.match(first)
            self.holds_records = self._suffix in _RECORD_SUFFIXES or bool(opens_record)
            if not self.holds_records:
                yield self._document(b"".join(opening) + file.read(MAX_BYTES))
                return
            if b"\0" in first:
                raise InputError(f"{self.name} is binary or not UTF-8. Save it as UTF-8 text.")
            if first in (b"{", b"[") or first.startswith(b"[{"):
                raise InputError(f"{self.name} is one JSON document, not JSON Lines. Put each record on one line.")
            filled = (pair for pair in enumerate(chain(opening[-1:], lines), len(opening)) if pair[1].strip())
            for position, (number, line) in enumerate(filled):
                yield self._row(line, number, position)

    def failure(self, error: InputError, position: int) -> Record:
        return failed(position or self.name, str(error), {})

    def _document(self, data: bytes) -> Record:
        try:
            check_text(text := decode(data, self.name))
        except RecordError as error:
            raise InputError(f"{self.name}: {error}") from None
        return Record.new(text, 0 if str(self.path) == "-" else self.name)

    def _row(self, line: bytes, number: int, position: int) -> Record:
        where = f"{self.name}, line {number}"
        try:
            row = msgspec.json.decode(decode(line, "it"), type=dict[str, Any])
        except (msgspec.DecodeError, EsrError, RecursionError) as error:
            kept = {"line": line.decode(errors="backslashreplace").rstrip()}
            return failed(position, f"{where}: not one JSON object: {error}", kept)
        record = to_record(row, position, self.fields)
        if record.error and not record.text and record.meta == row:
            record.error = f"{where}: {record.error}"
        return record
