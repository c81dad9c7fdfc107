"""Finding in a text the sentences that another tool has printed, however it spaced and quoted them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "\\/": "/"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_QUOTES = str.maketrans(dict.fromkeys('"`‘’“”', "'"))
_PREFIX = 8


def squeeze(text: str, start: int = 0, end: int | None = None) -> tuple[str, list[int]]:
    """The text without white space and with one kind of quotation mark, and where each character was."""
    characters, places = [], list[int]()
    for match in re.compile(rf"{_ESCAPE.pattern}|``|''|\S").finditer(text, start, len(text) if end is None else end):
        characters.append(_ESCAPES.get(match[0], match[0][0]))
        places.append(match.end() - 1 if places and match[0] == "''" else match.start())
    return "".join(characters).translate(_QUOTES), places


class SentenceIndex(Generic[T]):
    """Sentences, each with something attached."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._by_prefix: dict[str, dict[str, T]] = defaultdict(dict)
        for sentence, value in entries:
            if key := squeeze(sentence)[0]:
                self._by_prefix[key[:_PREFIX]].setdefault(key, value)

    @staticmethod
    def size(word: str) -> int:
        return len(squeeze(word)[0])

    def find(self, text: str) -> Iterator[tuple[list[int], T]]:
        """The known sentences of a text in order, each with the places of its characters. The longest wins."""
        squeezed, places = squeeze(text)
        position = 0
        while position < len(squeezed):
            prefixes = (squeezed[position : position + size] for size in range(1, _PREFIX + 1))
            known = [item for prefix in prefixes for item in self._by_prefix.get(prefix, {}).items()]
            found = [item for item in known if squeezed.startswith(item[0], position)]
            if found:
                key, value = max(found, key=lambda item: len(item[0]))
                yield places[position : position + len(key)], value
            position += len(key) if found else 1
