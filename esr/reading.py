"""From files, folders and Python values to records."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from esr.combine import combine, documents_of
from esr.errors import InputError, RecordError, UsageError
from esr.files import MAX_CHARACTERS, TOO_LONG, display_name, read_text
from esr.formats import BY_SUFFIX, Format, Row, suffix_of
from esr.formats.columns import DEFAULT, folded, matching, sampled, text_column
from esr.formats.file import File
from esr.formats.lines import item_row
from esr.language import is_foreign
from esr.progress import notice
from esr.record import FORMAT, Candidate, Record

_BLANK = "The text is empty or blank."
# A record, and the row that it was made of.
Entry: TypeAlias = tuple[Record, dict[str, Any]]


@dataclass(frozen=True)
class Fields:
    """Where the input has what. With `summary` set, that field is the summary to check."""

    text: str = DEFAULT
    reference: str | None = None
    summary: str | None = None
    sheet: str | None = None
    format: Format | None = None


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise RecordError(TOO_LONG)
    if not text.strip():
        raise RecordError(_BLANK)
    if "\0" in text or re.search("[\ud800-\udfff]", text):
        raise RecordError("The text is binary: it has NUL characters or broken Unicode.")
    if is_foreign(text):
        raise RecordError("The text is not English, and esr knows no other language. Translate it first.")


def references(record: Record) -> list[str]:
    """The reference summaries that came with a record."""
    for name in ("reference", "summary", "summaries"):
        value = record.meta.get(matching(name, record.meta) or name)
        found = [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str) and v.strip()]
        if found:
            return found
    return []


def to_record(row: Mapping[str, Any], position: str | int, fields: Fields) -> Record:
    """A record from a row. A row that cannot be used gives a record with `error`, and is kept as its `meta`."""
    try:
        return _convert(dict(row), position, fields)
    except (RecordError, msgspec.ValidationError) as error:
        return failed(_take_id(dict(row), position), str(error), dict(row))


def failed(id: Any, error: str, meta: dict[str, Any]) -> Record:
    record = Record.new("", id, meta)
    record.error = error
    return record


def _take_id(row: dict[str, Any], position: str | int) -> Any:
    name = matching("id", row) or "id"
    if type(given := row.get(name)) is float and given.is_integer():  # As spreadsheets and pandas save it.
        given = int(given)
    if type(given) not in (str, int) or given == "":
        return position
    del row[name]
    return given


def _convert(row: dict[str, Any], position: str | int, fields: Fields) -> Record:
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
    if column := matching(fields.text, row):
        text = "" if (value := row.pop(column)) is None else value
    elif documents_of(row):
        text = ""
    else:
        raise RecordError(f"There is no field {fields.text!r}, only {', '.join(row) or 'none'}. Pass --text-field.")
    if not isinstance(text, str):
        raise RecordError(f"The field {fields.text!r} must be a string, not {repr(text)[:40]}.")
    record = Record.new(text, _take_id(row, position))
    if "candidates" in row and not isinstance(row["candidates"], str):
        record.candidates = msgspec.convert(row.pop("candidates"), list[Candidate] | None)
    if fields.summary is not None:
        if not isinstance(row.get(column := matching(fields.summary, row) or fields.summary), str):
            raise RecordError(f"There is no summary to check in the field {fields.summary!r}. Pass --summary-field.")
        record.summary = row.pop(column)
    if column := matching(fields.reference, row):
        row["reference"] = row.pop(column)
    record.meta = row
    if text or not documents_of(row):
        return record
    return msgspec.structs.replace(combine([record]), summary=record.summary, candidates=record.candidates)


class Source:
    """The records of a file or a folder. It can be read again, unless it is a pipe."""

    def __init__(self, path: Path, fields: Fields) -> None:
        self.path, self.fields, self.name = path, fields, display_name(path)
        if str(path) != "-" and not path.exists():
            raise InputError(f"Cannot read {self.name}: no such file.")
        paths = _listing(path) if str(path) != "-" and path.is_dir() else [path]
        self.files = [File(found, display_name(found), fields.format, fields.text, fields.sheet) for found in paths]

    @property
    def holds_records(self) -> bool:
        return any(file.holds_records for file in self.files)

    def __iter__(self) -> Iterator[Record]:
        return (record for record, _ in entries(self.files, self.fields))

    def rows(self) -> Iterator[dict[str, Any]]:
        """The rows as their files have them, with or without a text."""
        for file in self.files:
            for row in file.rows():
                if row.error:
                    raise InputError(f"{file.name}, {row.where}: {row.error}")
                yield row.cells


def _listing(folder: Path) -> list[Path]:
    """The readable files below a folder, but not hidden ones, Office's locks or what a saved web page brings along."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        assets = {f"{Path(name).stem}_files" for name in names if BY_SUFFIX.get(suffix_of(name)) == "html"}
        folders[:] = [name for name in folders if not name.startswith(".") and name not in assets]
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    known = sorted(path for path in found if suffix_of(path.name) in BY_SUFFIX)
    if not known:
        raise InputError(f"{folder} has no file that esr reads: {' '.join(BY_SUFFIX)}.")
    if others := sorted(str(path) for path in found if suffix_of(path.name) not in {*BY_SUFFIX, ".target"}):
        notice(f"Files of other formats are left out: {len(others)}, such as {', '.join(others[:3])}.")
    return known


def entries(files: list[File], fields: Fields) -> Iterator[Entry]:
    """Each record with its row. One unreadable file among several fails alone, and the rest are kept."""
    for file in files:
        read = 0
        try:
            for entry in _records(file, fields):
                read += 1
                yield entry
        except InputError as error:
            if len(files) == 1 and not read:
                raise
            yield failed(read or file.name, str(error), {}), {} if file.holds_records else {"file": file.name}


def _records(file: File, fields: Fields) -> Iterator[Entry]:
    sample, rows = sampled(file.rows())
    if file.holds_records:
        yield from _from_rows(sample, rows, file.name, fields, file.is_table)
        return
    try:
        check_text(text := sample[0][DEFAULT])
    except RecordError as error:
        raise InputError(f"{file.name}: {error}") from None
    yield Record.new(text, 0 if file.name == display_name(Path("-")) else file.name), {"file": file.name}


def _from_rows(
    sample: list[dict[str, Any]], rows: Iterable[Row], name: str, fields: Fields, is_table: bool
) -> Iterator[Entry]:
    column = text_column(sample, fields.text, [fields.reference, fields.summary])
    if is_table and sample and not column and not documents_of(sample[0]):
        lack = "It is not clear which column is the text" if fields.text == DEFAULT else f"No column is {fields.text!r}"
        raise InputError(f"{name}: {lack}. Pass --text-field with one of: {', '.join(sample[0])}.")
    if column and folded(column) != folded(fields.text):
        notice(f"{name}: taking {column!r} for the text. --text-field names another.")
    fields = replace(fields, text=column or fields.text)
    for position, row in enumerate(rows):
        # JSON must be able to hold what a record keeps, whatever types a table or a dataset has.
        cells = msgspec.to_builtins(row.cells, enc_hook=str, str_keys=True) if is_table else row.cells
        record = failed(position, row.error, cells) if row.error else to_record(cells, position, fields)
        if not record.error and not 0 < len(record.text) <= MAX_CHARACTERS:
            record = failed(record.id, TOO_LONG if record.text else _BLANK, record.meta)
        if record.error and not record.text and record.error != cells.get("error"):
            record.error = f"{name}, {row.where}: {record.error}"
        yield record, row.cells


def read(
    source: str | os.PathLike[str] | Iterable[Any],
    text_field: str = DEFAULT,
    reference_field: str | None = None,
    sheet: str | None = None,
) -> Iterator[Record]:
    """Stream the records of a file, a folder, a `datasets` split, a DataFrame, or any iterable of dicts or strings."""
    fields = Fields(text_field, reference_field, sheet=sheet)
    if isinstance(source, str | os.PathLike):
        return iter(Source(Path(source), fields))
    if isinstance(source, Mapping):
        raise UsageError(f"Pass one of its splits, or rows in a list. It has: {', '.join(map(str, source))}.")
    frame: Any = source
    items = frame.rename(columns=str).to_dict("records") if hasattr(frame, "itertuples") else source
    sample, rows = sampled(item_row(item, text_field, f"row {number}") for number, item in enumerate(items))
    return (record for record, _ in _from_rows(sample, rows, "The data", fields, is_table=True))


def read_document(path: Path) -> str:
    """The text of one file, which may be empty. A file of records is taken as it stands."""
    file = File(path, display_name(path), None, DEFAULT, None)
    if file.holds_records or file.format in (None, "text"):
        return read_text(path)
    return str(next(file.rows()).cells[DEFAULT])


def read_upload(name: str, data: bytes, fields: Fields = Fields()) -> Iterator[Record]:
    """The records of a file's content. `name` tells the format, and is never opened."""
    return (record for record, _ in entries([File(data, name, fields.format, fields.text, fields.sheet)], fields))
