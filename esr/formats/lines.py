"""Rows from JSON, JSON Lines and fairseq's pairs of files."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Any

import msgspec

from esr.files import MAX_MARKUP, Unreadable, over
from esr.formats import Row
from esr.formats.columns import DEFAULT, matching


def _object(line: str, where: str) -> Row:
    try:
        return Row(msgspec.json.decode(line, type=dict[str, Any]), where)
    except (msgspec.DecodeError, RecursionError) as error:
        return Row({"line": line.rstrip()}, where, f"not one JSON object: {error}")


def json_rows(lines: Iterator[str], wanted: str, one_document: bool) -> Iterator[Row]:
    """JSON Lines or one JSON document, whichever the opening shows. `one_document` is what the name suggests."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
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
        document = msgspec.json.decode("".join(kept))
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


def fairseq(sources: Iterator[str], targets: Iterator[str] | None) -> Iterator[Row]:
    for number, pair in enumerate(zip_longest(sources, targets) if targets else zip(sources), 1):
        if None in pair:
            raise Unreadable(f"It and its .target file differ in length: line {number} is in only one of them.")
        yield Row({name: line.rstrip("\r\n") for name, line in zip((DEFAULT, "summary"), pair)}, f"line {number}")
