"""The user's own table, with columns added for the results."""

import csv
import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, TextIO, TypeAlias

import msgspec

from esr.batch.inputs import Inputs
from esr.cli.output import no_formula, printable
from esr.errors import InputError, UsageError
from esr.formats.columns import folded
from esr.formats.tables import pyarrow
from esr.record import Record

FORMATS = ("csv", "tsv", "xlsx", "parquet")
# Each added column's type, and its value for a record.
Columns: TypeAlias = Mapping[str, tuple[type, Callable[[Record], Any]]]
_Add: TypeAlias = Callable[[list[Any]], object]

_EXCEL_CHARACTERS = 32_767
_EXCEL_ROWS = 1_048_576
_ROW_GROUP = 2_000


@contextmanager
def writer(format: str, inputs: Inputs, added: Columns, file: TextIO) -> Iterator[Callable[[Record], object]]:
    """Gives the function that writes the next record's row. The inputs are first read through for their columns."""
    if format in ("xlsx", "parquet") and file.isatty():
        raise UsageError(f"A terminal cannot show {format}. Pass -o FILE.")
    own: dict[str, None] = {}
    for number, row in enumerate(inputs.rows(), 2):
        own |= dict.fromkeys(row)
        if format == "xlsx":
            _fit_excel(number, row.values())
    names = list(own)
    for name in added:
        while folded(name) in map(folded, names):
            name = f"esr_{name}"
        names.append(name)
    if format == "parquet":
        table = _parquet(names, [kind for kind, _ in added.values()], inputs, file)
    else:
        table = _xlsx(names, file) if format == "xlsx" else _csv(names, format, inputs, file)
    rows = inputs.rows()
    with table as add:
        yield lambda record: add([*map(next(rows).get, own), *(value(record) for _, value in added.values())])


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return msgspec.json.encode(value, enc_hook=str).decode()
    return "" if value is None else str(value)


@contextmanager
def _csv(names: list[str], format: str, inputs: Inputs, file: TextIO) -> Iterator[_Add]:
    first = inputs.files[0]
    if not first.plain_utf8:  # Excel needs the mark to take a file for UTF-8.
        file.write("\ufeff")
    rows = csv.writer(file, delimiter="\t" if format == "tsv" else first.delimiter.replace("\t", ","))

    def add(cells: list[Any]) -> None:
        rows.writerow(no_formula("\r\n".join(map(printable, _text(cell).split("\r\n")))) for cell in cells)

    add(names)
    yield add


def _fit_excel(number: int, cells: Iterable[Any]) -> None:
    if number > _EXCEL_ROWS or any(len(_text(cell)) > _EXCEL_CHARACTERS for cell in cells):
        limits = f"{_EXCEL_ROWS:,} rows and {_EXCEL_CHARACTERS:,} characters a cell"
        raise InputError(f"Row {number} does not fit an Excel sheet, which has {limits}. Write CSV or Parquet.")


@contextmanager
def _xlsx(names: list[str], file: TextIO) -> Iterator[_Add]:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory(prefix="esr-") as folder:
        options = {"constant_memory": True, "tmpdir": folder, "remove_timezone": True, "use_zip64": True}
        book = xlsxwriter.Workbook(file.buffer, options)
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same rows give the same bytes.
        sheet, rows = book.add_worksheet(), iter(range(_EXCEL_ROWS))
        day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))

        def add(cells: list[Any]) -> None:
            _fit_excel((row := next(rows)) + 1, cells)
            for column, cell in enumerate(cells):
                if isinstance(cell, datetime.date):
                    timed = isinstance(cell, datetime.datetime) and cell.time() != datetime.time()
                    sheet.write_datetime(row, column, cell, moment if timed else day)
                elif isinstance(cell, int | float | Decimal) and abs(float(cell)) < 1e15:  # Excel has 15 digits.
                    sheet.write(row, column, cell)
                elif text := _text(cell):
                    # The library would take a string in these tags for its own markup of rich text.
                    sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text)

        add(names)
        yield add
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


@contextmanager
def _parquet(names: list[str], kinds: list[type], inputs: Inputs, file: TextIO) -> Iterator[_Add]:
    """Parquet input keeps its types. Any other column is text."""
    arrow, first = pyarrow(), inputs.files[0].schema
    given = first if first is not None and all(first == other.schema for other in inputs.files) else []
    known = {field.name: field.type for field in given}
    known |= zip(
        names[::-1], ({str: arrow.string(), bool: arrow.bool_(), float: arrow.float64()}[k] for k in kinds[::-1])
    )
    schema = arrow.schema([(name, known.get(name, arrow.string())) for name in names])
    group: list[dict[str, Any]] = []

    def flush() -> None:
        parquet.write_table(arrow.Table.from_pylist(group, schema))
        group.clear()

    def add(cells: list[Any]) -> None:
        group.append({name: c if name in known or c is None else _text(c) for name, c in zip(names, cells)})
        if len(group) == _ROW_GROUP:
            flush()

    with arrow.parquet.ParquetWriter(file.buffer, schema) as parquet:
        yield add
        flush()
