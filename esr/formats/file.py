"""One input file of any format, as rows."""

from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import Any

from esr.errors import InputError
from esr.files import MAX_BYTES, Unreadable, lines, opened, read_bytes
from esr.formats import BY_SUFFIX, Format, Row, detect, pdf, suffix_of, tables
from esr.formats.columns import DEFAULT
from esr.formats.documents import READERS
from esr.formats.lines import fairseq, json_rows


class File:
    """A path or an upload's content. A document is one row with a `text`.

    Reading a table notes its `delimiter`, `schema` and whether it is `plain_utf8`, for writing it back alike.
    """

    def __init__(self, source: Path | bytes, name: str, format: Format | None, column: str, sheet: str | None) -> None:
        self.source, self.name, self._column, self._sheet = source, name, column, sheet
        self._stated = self.format = format
        self.delimiter, self.plain_utf8 = ",", True
        self.schema: Any = None

    @property
    def is_pipe(self) -> bool:
        return isinstance(self.source, Path) and (str(self.source) == "-" or not self.source.is_file())

    @property
    def holds_records(self) -> bool:
        """For a pipe, this is known only once it is being read."""
        if self.format is None and not self.is_pipe:
            self.format = BY_SUFFIX.get(suffix_of(self.name), "text")
            with suppress(InputError), opened(self.source, self.name) as file:
                self.format = detect(self.name, file.peek())
        return self.format not in (None, "pdf", *READERS)

    @property
    def is_table(self) -> bool:
        return self.format in ("csv", "tsv", "xlsx", "parquet")

    @property
    def paths(self) -> list[Path]:
        """The file itself, and the `.target` file that goes with a `.source` file."""
        if isinstance(self.source, bytes):
            return []
        stem, found, rest = self.source.name.rpartition(".source")
        target = self.source.parent / f"{stem}.target{rest}"
        return [self.source, target] if found and rest in ("", ".gz") and target.is_file() else [self.source]

    def rows(self) -> Iterator[Row]:
        with opened(self.source, self.name) as file:
            if not file.peek():
                raise Unreadable("It is empty.")
            self.format = self._stated or detect(self.name, file.peek())
            row = None
            for row in self._read(file, self.format):
                yield row
            if row is None:
                raise Unreadable("It is blank, or has a header and no rows.")

    def _read(self, file: BufferedReader, format: Format) -> Iterator[Row]:
        if format in READERS:
            read, limit = READERS[format]
            yield Row({DEFAULT: read(read_bytes(file, limit))}, "")
        elif format == "pdf":
            yield Row({DEFAULT: pdf.read(read_bytes(file, MAX_BYTES), self.name)}, "")
        elif format in ("csv", "tsv"):
            self.plain_utf8 = not {"\ufeff", "\ufffd"} & set(file.peek().decode(errors="replace")[:-1])
            self.delimiter, rows = tables.delimited(lines(file), self._column)
            yield from rows
        elif format == "xlsx":
            self.plain_utf8 = False
            yield from tables.workbook(file, self._column, self._sheet)
        elif format == "parquet":
            self.schema, rows = tables.parquet(file)
            yield from rows
        elif format == "fairseq":
            yield from fairseq(lines(file), self.paths)
        else:
            yield from json_rows(lines(file), self._column, one_document=suffix_of(self.name) == ".json")
