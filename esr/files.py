"""Opening the user's files: gzipped or not, with `-` for standard input."""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from esr.errors import InputError

MAX_CHARACTERS = 10_000_000
MAX_BYTES = 40 * MAX_CHARACTERS


def display_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    """Open a file for reading. A failure while it is open becomes an `InputError` that names it."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else opener(path, "rb") as file:
            yield cast(BufferedIOBase, file)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {display_name(path)}: {cause}.") from error


def decode(data: bytes, name: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is binary or not UTF-8 (byte {error.start}). Save it as UTF-8 text.") from None
    if "\0" in text:
        raise InputError(f"{name} is binary or not UTF-8 (it has NUL bytes). Save it as UTF-8 text.")
    return text


def read_text(path: Path) -> str:
    with open_bytes(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{display_name(path)} is over the limit of {MAX_BYTES:,} bytes.")
    return decode(data, display_name(path))
