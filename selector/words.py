"""A record's text as a row of words, and the words that each fact would bring into a summary."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache

from esr.record import Fact, Record, Span
from esr.text.attribution import needs_attribution
from esr.text.boilerplate import content_of
from esr.text.rouge import tokens
from esr.text.segment import unmarked

_WORD = re.compile(r"\S+")


@lru_cache(maxsize=50_000)
def spelling(word: str) -> tuple[str, ...]:
    """A word as ROUGE sees it."""
    return tuple(tokens(word))


class WordIndex:
    """Words are what white space separates, so that wrapping a text changes nothing."""

    def __init__(self, record: Record) -> None:
        matches = list(_WORD.finditer(record.text))
        self.words, self._record = [match[0] for match in matches], record
        self._starts, self._ends = [m.start() for m in matches], [m.end() for m in matches]

    @cached_property
    def content(self) -> dict[int, range]:
        """The words of each sentence that is no title, caption or other boilerplate, by its number."""
        record = self._record
        return {n: self.range(unmarked(record.text, record.sentence_span(n))) for n in content_of(record)}

    @cached_property
    def captions(self) -> set[int]:
        """The words of the captions that scraped news has in its running text, with a detached full stop.

        They tell what the editor took for the point. A title or a letter's frame stays unread, so that a text's
        layout changes no summary.
        """
        spans = (span for number, span in enumerate(self._record.sentences or []) if number not in self.content)
        return self.within(span for span in spans if self._record.text.endswith(" .", *span))

    @property
    def size(self) -> int:
        return sum(map(len, self.content.values()))

    def range(self, span: Span) -> range:
        return range(bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1]))

    def within(self, spans: Iterable[Span]) -> set[int]:
        return {position for span in spans for position in self.range(span)}

    def of(self, fact: Fact) -> set[int]:
        """The fact's words, with the qualifiers that have to go with it."""
        needed = [q for q in fact.qualifiers if q.kind != "attribution" or needs_attribution(fact, q)]
        spans = [span for part in (*fact.triple, *needed) for span in part.own_spans]
        return self.within(spans)

    def text(self, positions: Iterable[int]) -> str:
        return " ".join(self.words[position] for position in sorted(positions))
