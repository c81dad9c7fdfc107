"""Writing records: as JSON Lines, plain text or tables, to standard output or a file."""

import gzip
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from esr.errors import InputError, UsageError
from esr.record import Fact, Record

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
FACT_COLUMNS = ("id", "sentence", "subject", "relation", "object", "qualifiers", "extractors", "confidence")


def printable(text: str) -> str:
    """The text with its control codes spelled out, so that a terminal shows them and does not obey them."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def json_line(record: Record) -> str:
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", record.to_json())


@contextmanager
def destination(path: Path | None, inputs: Sequence[Path]) -> Iterator[TextIO]:
    """Standard output, or a file that takes its name only when it is complete."""
    if path is None or str(path) == "-":
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        sys.stdout.flush()
        return
    if path.is_file() and any(source.exists() and path.samefile(source) for source in inputs):
        raise UsageError(f"{path} is also an input. Write to another file.")
    special = path.exists() and not path.is_file()
    target = path if special else path.resolve()
    partial = target if special else target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        with (gzip.open if path.suffix == ".gz" else open)(partial, "wt", encoding="utf-8") as file:
            yield file
        if not special:
            partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not special:
            partial.unlink(missing_ok=True)


def _cells(record: Record, fact: Fact) -> list[str]:
    qualifiers = "; ".join(f"{q.kind}: {q.text}" for q in fact.qualifiers)
    texts = [str(record.id), str(fact.sentence), *(part.text for part in fact.triple), qualifiers]
    return [printable(" ".join(text.split())) for text in (*texts, ",".join(fact.extractors), f"{fact.confidence:.2f}")]


def tsv_rows(record: Record) -> Iterator[list[str]]:
    """A cell that a spreadsheet would take for a formula gets an apostrophe in front."""
    for fact in record.facts or []:
        yield [f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell for cell in _cells(record, fact)]


def write_table(record: Record, file: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, title=Text(printable(str(record.id))))
    for name in ("#", "Subject", "Relation", "Object", "Qualifiers", "Conf."):
        table.add_column(name, overflow="fold")
    facts = record.facts or []
    for fact, following in zip(facts, [*facts[1:], None]):
        cells = _cells(record, fact)
        last = following is None or following.sentence != fact.sentence
        table.add_row(*map(Text, [str(fact.id), *cells[2:6], cells[7]]), end_section=last)
    Console(file=file).print(table)
