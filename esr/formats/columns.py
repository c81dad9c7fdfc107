"""Which column holds the text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from esr.errors import InputError
from esr.formats import Row
from esr.text.lexicon import word_set

DEFAULT = "text"
SAMPLE_ROWS = 50

_USUAL = word_set("article body content description dialogue document message comment review transcript story")
_NEVER = word_set(
    "id url file title subject headline summary summaries reference highlights abstract target prediction error"
)
_PROSE_WORDS = 5


def folded(name: object) -> str:
    return " ".join(str(name).replace("_", " ").lower().split())


def matching(name: str | None, columns: Iterable[str]) -> str | None:
    """The column of that name: spelled just so, or else the only one in any letter case."""
    if name is None or name in (columns := list(columns)):
        return name
    found = [column for column in columns if folded(column) == folded(name)]
    return found[0] if len(found) == 1 else None


def sampled(rows: Iterator[Row]) -> tuple[list[dict[str, Any]], Iterator[Row]]:
    """The cells of the first sound rows, and all the rows. A file that breaks off still gives the rows before."""

    def fail(error: InputError) -> Iterator[Row]:
        raise error
        yield

    first: list[Row] = []
    try:
        first.extend(islice(rows, SAMPLE_ROWS))
    except InputError as error:
        if not first:
            raise
        rows = fail(error)
    return [row.cells for row in first if not row.error], chain(first, rows)


def text_column(rows: Sequence[Mapping[str, Any]], wanted: str, taken: Iterable[str | None]) -> str | None:
    """The column asked for. If none was, and none is called `text`, the only one that can be meant."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    if (named := matching(wanted, columns)) or wanted != DEFAULT:
        return named
    excluded = _NEVER | {folded(name) for name in taken if name}
    open_ = [name for name in columns if folded(name) not in excluded and _strings(rows, name)]
    prose = [name for name in open_ if _is_prose(_strings(rows, name))]
    found = prose or [name for name in open_ if folded(name) in _USUAL or len(columns) == 1]
    return found[0] if len(found) == 1 else None


def _strings(rows: Sequence[Mapping[str, Any]], column: str) -> list[str]:
    return [value for row in rows if isinstance(value := row.get(column), str) and value.strip()]


def _is_prose(values: list[str]) -> bool:
    return sum(len(value[:1000].split()) for value in values) >= _PROSE_WORDS * len(values)
