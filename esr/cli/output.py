"""Writing records: as text, Markdown or tables of facts, to standard output or a file."""

import gzip
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from io import TextIOWrapper
from pathlib import Path
from typing import Any, TextIO

from esr.errors import InputError, UsageError
from esr.files import CONTROL, publish
from esr.record import Fact, Record

FACT_COLUMNS = ("id", "sentence", "subject", "relation", "object", "qualifiers", "extractors", "confidence")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|^[#+=-]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )")
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+|%)?|-", re.IGNORECASE)


def printable(text: str) -> str:
    """The text with its control codes spelled out, so that a terminal shows them and does not obey them."""
    return CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def markdown(text: str) -> str:
    """Paragraphs in which nothing becomes a link, a picture or a tag."""
    return "\n\n".join(_MARKUP.sub(r"\\\g<0>", line.strip()) for line in text.splitlines() if line.strip())


def no_formula(cell: str) -> str:
    """A cell that a spreadsheet would run gets an apostrophe in front."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell) else cell


def is_file(path: Path | None) -> bool:
    """Whether output to `path` makes a file, and does not go to a stream or a device."""
    return path is not None and str(path) != "-" and (path.is_file() or not path.exists())


def protect(path: Path | None, inputs: Sequence[Path]) -> None:
    if path is None or not is_file(path):
        return
    if not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}: no such folder.")
    for source in inputs:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(0) if str(source) == "-" else source.stat()):
                raise UsageError(f"{path} is also an input. Write to another file.")


@contextmanager
def destination(path: Path | None, inputs: Sequence[Path], tag: str | None = None) -> Iterator[TextIO]:
    """Standard output, or a file that takes its name only when it is complete.

    Until then its name has the `tag`, by which a resumed run replaces what a killed one left.
    """
    if path is None or str(path) == "-":
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        sys.stdout.flush()
        return
    protect(path, inputs)
    target = path.resolve() if is_file(path) else None
    partial = target.with_name(f"{target.name}.{tag or os.getpid()}.tmp") if target else path
    try:
        with open(partial, "wb") as raw:
            # Without a name and a time, the same content gives the same bytes.
            packed: Any = gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if path.suffix == ".gz" else nullcontext(raw)
            with packed as binary, TextIOWrapper(binary, encoding="utf-8", newline="") as file:
                yield file
        if target:
            publish(partial, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if target:
            partial.unlink(missing_ok=True)


def _cells(record: Record, fact: Fact) -> list[str]:
    qualifiers = "; ".join(f"{q.kind}: {q.text}" for q in fact.qualifiers)
    texts = [str(record.id), str(fact.sentence), *(part.text for part in fact.triple), qualifiers]
    return [printable(" ".join(text.split())) for text in (*texts, ",".join(fact.extractors), f"{fact.confidence:.2f}")]


def tsv_rows(record: Record) -> Iterator[list[str]]:
    return ([no_formula(cell) for cell in _cells(record, fact)] for fact in record.facts or [])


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
