"""Bytes and text from the user's files, within the limits. A file may be gzipped, and `-` is standard input."""

import gzip
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader, BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any

from esr.errors import EsrError, InputError
from esr.record import Record

MAX_CHARACTERS = 10_000_000
MAX_BYTES = 40 * MAX_CHARACTERS
# Parsed markup takes up to twenty times its size in memory.
MAX_MARKUP = 10 * MAX_CHARACTERS
TOO_LONG = f"The text is over the limit of {MAX_CHARACTERS:,} characters. Split it."
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_HEAD = 1 << 16
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class Unreadable(EsrError):
    """Why an input cannot be read. `opened` adds its name."""


def display_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else os.fsencode(path).decode(errors="replace")


@contextmanager
def opened(source: Path | bytes, name: str) -> Iterator[BufferedReader]:
    """Open a file or an upload. A failure while it is open becomes an `InputError` that names it."""
    try:
        raw: Any = BytesIO(source) if isinstance(source, bytes) else None
        raw = raw or (sys.stdin.buffer if source == Path("-") else open(source, "rb"))  # noqa: SIM115
        with BufferedReader(raw, _HEAD) as file:
            unzipped: Any = gzip.open(file) if file.peek().startswith(b"\x1f\x8b") else None  # noqa: SIM115
            yield BufferedReader(unzipped, _HEAD) if unzipped else file
    except Unreadable as error:
        raise InputError(f"{name}: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from error


def read_bytes(file: BufferedReader, limit: int) -> bytes:
    if len(data := file.read(limit + 1)) > limit:
        raise Unreadable(over(limit))
    return data


def over(limit: int) -> str:
    return f"It holds or inflates to over {limit:,} bytes. The limit of a text is {MAX_CHARACTERS:,} characters."


def encoding_of(data: bytes) -> str:
    with suppress(UnicodeDecodeError):  # Plain UTF-8 is spared the detector's start-up.
        if b"\0" not in data:
            return "utf-8-sig" if data.decode().startswith("\ufeff") else "utf-8"
    import chardet

    if encoding := chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]:
        return encoding.lower()
    raise Unreadable("It is binary, and no format that esr reads.")


def decode(data: bytes) -> str:
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        raise Unreadable(f"It is binary or in an unknown encoding (byte {error.start}). Save it as UTF-8.") from None
    if "\0" in text:
        raise Unreadable("It is binary: it has NUL bytes.")
    return text


def lines(file: BufferedReader) -> Iterator[str]:
    """Lines with their ends. Unless characters are wide, each is decoded alone: the first accent may come late."""
    head = file.peek()
    wide = b"\0" in head[: max(4, head.find(b"\n"))]
    encoding = encoding_of(head) if wide else "latin-1"
    text, blank = TextIOWrapper(file, encoding, newline=""), 0
    try:
        while line := text.readline(MAX_BYTES):
            blank = blank + len(line) if line.isspace() else 0
            if len(line) == MAX_BYTES or blank > MAX_CHARACTERS:
                raise Unreadable(f"A line, or a run of blank lines, does not end. {TOO_LONG}")
            yield line if wide or line.isascii() else _decode_line(line.encode("latin-1"))
    except UnicodeDecodeError as error:
        raise Unreadable(f"It is cut short or not {encoding} throughout: {error.reason}.") from None


def _decode_line(line: bytes) -> str:
    """A line that is no text must not end its file. NUL characters make its record fail."""
    try:
        return decode(line)
    except Unreadable:
        return line.decode(errors="replace").replace("\ufffd", "\0")


def read_text(path: Path) -> str:
    with opened(path, display_name(path)) as file:
        return decode(read_bytes(file, MAX_BYTES))


def json_line(record: Record) -> str:
    """JSON in which no control code is left for a terminal to obey."""
    return CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", record.to_json())


def publish(complete: Path, target: Path) -> None:
    """Give a complete file its name, and the permissions of the file that it replaces."""
    with complete.open("r+b") as file:
        os.fsync(file)
    with suppress(OSError):
        shutil.copymode(target, complete)
    complete.replace(target)
