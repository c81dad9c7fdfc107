"""A command's input files as one stream of records."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from esr.combine import combine, documents_of
from esr.errors import InputError, RecordError, UsageError
from esr.files import MAX_CHARACTERS, TOO_LONG, opened
from esr.formats.file import File
from esr.reading import Entry, Fields, Source, check_text, entries, failed
from esr.record import Record


@dataclass
class Inputs:
    """`summary` is a text to check against the only record."""

    files: list[File]
    fields: Fields
    combined: bool = False
    summary: str | None = None

    @classmethod
    def of(cls, paths: Sequence[Path], fields: Fields, **options: Any) -> "Inputs":
        return cls([file for path in paths for file in Source(path, fields).files], fields, **options)

    @property
    def has_records(self) -> bool:
        return any(file.holds_records for file in self.files)

    @property
    def paths(self) -> list[Path]:
        return [path for file in self.files for path in file.paths]

    def records(self) -> Iterator[Record]:
        for number, (record, _) in enumerate(self._entries()):
            if self.summary is not None:
                if number:
                    raise UsageError("--summary goes with one source. For many, give records with text and summary.")
                record.offer(self.summary)
            elif self.fields.summary and not record.error and not self.has_records:
                raise UsageError("A text file needs --summary FILE: the summary to check against it.")
            yield record

    def rows(self) -> Iterator[dict[str, Any]]:
        """What the user's table has for each record."""
        return (row for _, row in self._entries())

    def _entries(self) -> Iterator[Entry]:
        found = entries(self.files, self.fields)
        return _combined(found) if self.combined else found

    @contextmanager
    def repeatable(self) -> Iterator[None]:
        """Meanwhile, pipes too can be read again, from a temporary copy."""
        with TemporaryDirectory(prefix="esr-") as folder:
            for number, file in enumerate(self.files):
                if file.is_pipe:
                    with opened(file.source, file.name) as pipe, open(Path(folder, str(number)), "wb") as copy:
                        shutil.copyfileobj(pipe, copy)
                    file.source = Path(copy.name)
            yield


def _combined(found: Iterator[Entry]) -> Iterator[Entry]:
    """One record of all, or one for each if the first holds several documents itself. Failures stay apart."""
    gathered: list[Record] = []
    size, each = 0, None
    for record, row in found:
        try:
            if not record.error:
                each = bool(record.documents or documents_of(record.meta)) if each is None else each
                record = combine([record]) if each else record
                check_text(record.text)
        except RecordError as error:
            record = failed(record.id, f"Record {record.id}: {error}", row)
        if record.error or each:
            yield record, row
        elif (size := size + len(record.text)) > MAX_CHARACTERS:
            raise InputError(f"Cannot combine the documents. {TOO_LONG}")
        else:
            gathered.append(record)
    if gathered:
        yield combine(gathered), {"file": ", ".join(str(record.id) for record in gathered)}
