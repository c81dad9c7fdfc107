"""Rows from CSV, TSV, xlsx and Parquet files."""

import csv
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader, BytesIO
from itertools import chain, islice, zip_longest
from typing import Any, TypeAlias

from esr.errors import UsageError
from esr.files import MAX_BYTES, MAX_CHARACTERS, TOO_LONG, Unreadable, read_bytes
from esr.formats import Row, office_file, parsing
from esr.formats.columns import SAMPLE_ROWS, folded, text_column

# A row's number in its file, its cells, and what is wrong with it.
_Cells: TypeAlias = tuple[int, Sequence[Any], str | None]

_NAME_WORDS = 12
_EMPTY_ROWS = 2_000_000
# A cell that is too long but not this long fails alone.
_CELL_CHARACTERS = 4 * MAX_CHARACTERS


def _filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())


def _filled_rows(rows: Iterable[_Cells]) -> Iterator[_Cells]:
    last = 0
    for row in rows:
        if any(map(_filled, row[1])):
            last = row[0]
            yield row
        elif row[0] - last > _EMPTY_ROWS:
            raise Unreadable(f"It inflates to over {_EMPTY_ROWS:,} empty rows in a run.")


def _header(rows: Sequence[Sequence[Any]], wanted: str) -> int | None:
    """The header's position: the row that names the text column, or else the first that is as full as most rows."""
    names = [[folded(cell) for cell in row if _filled(cell)] for row in rows]
    usual = max(Counter(map(len, names)).items(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    plain = [position for position, row in enumerate(names) if not any(map(_is_sentence, row))]
    first = next((position for position, row in enumerate(names) if len(row) >= usual), None)
    named = [position for position in plain if folded(wanted) in names[position]]
    # Further down, the name may also be a mere value, as in a column that tells each message's kind.
    once = sum(folded(wanted) in row for row in names) == 1
    if named and (named[0] <= (first or 0) or (once and not any(name.isdigit() for name in names[named[0]]))):
        return named[0]
    return first if first in plain else None


def _is_sentence(cell: str) -> bool:
    return len(words := cell.split(maxsplit=_NAME_WORDS)) > _NAME_WORDS or (len(words) > 2 and cell.endswith("."))


def _table(rows: Iterable[_Cells], wanted: str, unit: str) -> Iterator[Row]:
    filled = _filled_rows(rows)
    if not (sample := list(islice(filled, SAMPLE_ROWS))):
        return
    if (start := _header([cells for _, cells, _ in sample], wanted)) is None:
        raise Unreadable("The table has no header. Add a first row that names the columns, the text's as 'text'.")
    given = sample[start][1]
    names: dict[int, str] = {}
    for position, column in enumerate(zip_longest(given, *(cells for _, cells, _ in sample[start + 1 :]))):
        if _filled(name := column[0]):
            name = str(name).strip()
            if folded(name) == folded(wanted) and name in names.values():
                raise Unreadable(f"Two columns are named {name!r}. Rename one.")
            names[position] = f"{name} {position + 1}" if name in names.values() else name
        elif position < len(given) and any(map(_filled, column)):
            names[position] = f"column {position + 1}"
    for number, cells, error in chain(sample[start + 1 :], filled):
        if list(cells) == list(given):  # Joined files repeat their header.
            continue
        values = {name: cells[position] if position < len(cells) else None for position, name in names.items()}
        values |= {f"column {i + 1}": cell for i, cell in enumerate(cells) if i not in names and _filled(cell)}
        if unit == "line" and any(map(_filled, cells[len(given) :])):
            error = error or f"It has {len(cells)} cells and the header {len(given)}. Is a text not in quotes?"
        yield Row(values, f"{unit} {number}", error)


def _split(lines: Iterable[str], delimiter: str) -> Iterator[_Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), _CELL_CHARACTERS))
    used: list[str] = []
    reader = csv.reader(
        (used.append(line) or line for line in lines),  # type: ignore[func-returns-value]
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
    )
    while True:
        number = reader.line_num + 1
        try:
            yield number, next(reader), None
        except StopIteration:
            return
        except csv.Error:
            if sum(map(len, used)) > _CELL_CHARACTERS:
                raise Unreadable(f"Line {number}: {TOO_LONG}") from None
            # Tab-separated files are often written without quoting, so there a quotation mark is just text.
            error = None if delimiter == "\t" else "A quotation mark is not closed, or not doubled inside quotes."
            for offset, line in enumerate(used):
                yield number + offset, line.rstrip("\r\n").split(delimiter), error
        used.clear()


def delimited(lines: Iterator[str], wanted: str) -> tuple[str, Iterator[Row]]:
    """The separator and the rows. `csv.Sniffer` takes prose's own commas for the separator, so the header decides."""
    opening, size = [], 0
    while size < 1 << 18 and (line := next(lines, None)):
        opening.append(line)
        size += len(line)

    def fit(delimiter: str) -> tuple[bool, bool, float]:
        rows = [row[1] for row in islice(_split(opening, delimiter), 2 * SAMPLE_ROWS) if any(map(_filled, row[1]))]
        if (start := _header(rows, wanted)) is None:
            return False, False, 0.0
        share = sum(len(row) == len(rows[start]) for row in rows[start:]) / len(rows)
        return folded(wanted) in map(folded, rows[start]), len(rows[start]) > 1, share

    # Tabs come first, since they also serve a single column whose commas and quotation marks are text.
    delimiter = max("\t,;|", key=fit)
    rows = _table(_split(chain(opening, lines), delimiter), wanted, "line")
    return delimiter if fit(delimiter)[1] else ",", rows


def workbook(file: BufferedReader, wanted: str, sheet: str | None) -> Iterator[Row]:
    """The rows of the sheet asked for, or of the only visible one with a text column."""
    import openpyxl

    def rows(page: Any) -> Iterator[Row]:
        page.reset_dimensions()  # Some programs state them wrongly.
        return _table(((n, cells, None) for n, cells in enumerate(page.values, 1)), wanted, "row")

    def fit(page: Any) -> int:
        """A text column by name counts for more than one by its content."""
        try:
            sample = [row.cells for row in islice(rows(page), SAMPLE_ROWS)]
        except Unreadable:
            return 1
        column = text_column(sample, wanted, [])
        return bool(sample) + (column is not None) + (folded(column) == folded(wanted))

    with parsing("an Excel workbook"):
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not needed.
            archive = office_file(read_bytes(file, MAX_BYTES), MAX_BYTES)
            pages = openpyxl.load_workbook(archive, read_only=True, data_only=True).worksheets
        if sheet is not None:
            found = [page for page in pages if folded(page.title) == folded(sheet)]
        else:
            fits = {page: fit(page) for page in pages if page.sheet_state == "visible"}
            found = [page for page in fits if fits[page] == max(fits.values())]
        if len(found) != 1:
            raise Unreadable(f"Pass --sheet with one of its sheets: {', '.join(page.title for page in pages)}.")
        yield from rows(found[0])


def pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise UsageError("Parquet needs an extra: pip install 'esr[parquet]'.") from error
    return pyarrow


def parquet(file: BufferedReader) -> tuple[Any, Iterator[Row]]:
    """The schema and the rows."""
    with parsing("a Parquet file"):
        source = file if file.seekable() else BytesIO(read_bytes(file, MAX_BYTES))
        table = pyarrow().parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    if any(group.total_byte_size > _CELL_CHARACTERS * max(1, group.num_rows) for group in groups):
        raise Unreadable(TOO_LONG)

    def rows() -> Iterator[Row]:
        with parsing("a Parquet file"):
            batches = (batch.to_pylist() for batch in table.iter_batches(64, use_threads=False))
            for number, cells in enumerate(chain.from_iterable(batches), 1):
                yield Row(cells, f"row {number}")

    return table.schema_arrow, rows()
