"""Rows from JSON, JSON Lines and fairseq's pairs of files."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from esr.files import MAX_MARKUP, Unreadable, display_name, lines, opened, over
from esr.formats import Row
from esr.formats.columns import DEFAULT, matching

_STRING_OR_NAN = re.compile(r'("(?:[^"\\]|\\.)*+")|NaN|-?Infinity')


def _strict(text: str) -> str:
    """Python writes a missing number as NaN, which is not JSON."""
    return _STRING_OR_NAN.sub(lambda match: match[1] or "null", text) if "NaN" in text or "Infinity" in text else text


def _object(line: str, where: str) -> Row:
    try:
        return Row(msgspec.json.decode(_strict(line), type=dict[str, Any]), where)
    except (msgspec.DecodeError, RecursionError) as error:
        return Row({"line": line.rstrip()}, where, f"not one JSON object: {error}")


def json_rows(text: Iterator[str], wanted: str, one_document: bool) -> Iterator[Row]:
    """JSON Lines or one JSON document, whichever the opening shows. `one_document` is what the name suggests."""
    filled = ((number, line) for number, line in enumerate(text, 1) if not line.isspace())
    if not (opening := list(islice(filled, 2))):
        return
    first, objects = opening[0][1].strip(), [not _object(line, "").error for _, line in opening]
    spread = first in ("{", "[") or first.startswith("[{")
    if not spread and (not one_document or (len(opening) == 2 and any(objects))):
        yield from (_object(line, f"line {number}") for number, line in chain(opening, filled))
        return
    kept, size = [], 0
    for _, line in chain(opening, filled):
        kept.append(line)
        if (size := size + len(line)) > MAX_MARKUP:
            raise Unreadable(f"{over(MAX_MARKUP)} Save many records as JSON Lines.")
    try:
        document = msgspec.json.decode(_strict("".join(kept)))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"It is neither JSON nor JSON Lines: {error}.") from None
    for number, item in enumerate(_items(document, wanted), 1):
        yield item_row(item, wanted, f"item {number}")


def _items(document: Any, wanted: str) -> list[Any]:
    """The records of a list, of one object, or of an object that wraps one list as in `{"data": [...]}`."""
    if isinstance(document, dict) and not any(matching(name, document) for name in (wanted, DEFAULT, "id")):
        lists = [value for value in document.values() if isinstance(value, list) and value]
        if len(wrapped := [items for items in lists if isinstance(items[0], dict)]) == 1:
            return wrapped[0]
    return document if isinstance(document, list) else [document]


def item_row(item: Any, wanted: str, where: str) -> Row:
    return Row(item if isinstance(item, dict) else {wanted: item}, where)


def fairseq(sources: Iterator[str], pair: list[Path]) -> Iterator[Row]:
    """Each line with its reference. Files of unequal length are refused at once: any pair could be a wrong one."""
    columns = [sources, *map(_lines_of, pair[1:])]
    if len(columns) > 1 and len(set(counts := [sum(1 for _ in _lines_of(path)) for path in pair])) > 1:
        raise Unreadable(f"It and its .target file differ in length: {counts[0]:,} and {counts[1]:,} lines.")
    for number, cells in enumerate(zip(*columns), 1):
        yield Row({name: line.rstrip("\r\n") for name, line in zip((DEFAULT, "summary"), cells)}, f"line {number}")


def _lines_of(path: Path) -> Iterator[str]:
    with opened(path, display_name(path)) as file:
        yield from lines(file)
