"""The `span` selector's input: a record's content in windows of whole sentences, with where each fact lies."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from esr.models.runtime import Array
from esr.models.subwords import Subwords
from esr.record import Record
from esr.text.terms import is_shouted

from .signals import Signals
from .words import WordIndex

WINDOW_TOKENS = 500
POOLS = 6
_PIECES_PER_WORD = 8


class Window(NamedTuple):
    """Encoder input. `starts` has the token of each of the `words`, and `facts` positions in the record's facts.

    Each fact has `POOLS` sets of words. `members` lists them as two rows: a pool's number, and a word's.
    """

    ids: list[int]
    words: list[int]
    starts: list[int]
    facts: list[int]
    word_features: Array
    fact_features: Array
    members: NDArray[np.int32]


@dataclass
class _Stretch:
    ids: list[int]
    places: dict[int, int] = field(default_factory=dict)
    starts: list[int] = field(default_factory=list)
    facts: list[int] = field(default_factory=list)


class WindowMaker:
    def __init__(self, subwords: Subwords, size: int = WINDOW_TOKENS) -> None:
        self._subwords, self._size = subwords, size
        self._pieces = lru_cache(maxsize=50_000)(
            lambda word: subwords.ids(f" {word}")[:_PIECES_PER_WORD] or subwords.ids("?")
        )

    def __call__(self, record: Record, index: WordIndex) -> list[Window]:
        """Facts of boilerplate are in no window, and no window crosses a document's edge."""
        facts = record.facts or []
        documents = [[index.content[n] for n in numbers] for _, numbers in groupby(index.content, record.document_of)]
        signals = Signals(record, index, documents)
        stretches = [stretch for sentences in documents for stretch in self._cut(signals.style, index, sentences)]
        holder = {word: stretch for stretch in stretches for word in stretch.places}
        words = {number: index.of(fact) for number, fact in enumerate(facts) if index.content.get(fact.sentence)}
        for number, own in words.items():
            sentence = index.content[facts[number].sentence]
            holder[min(own.intersection(sentence), default=sentence.start)].facts.append(number)

        def window(stretch: _Stretch) -> Window:
            pools: list[set[int]] = []
            for number in stretch.facts:
                sentence = set(index.content[facts[number].sentence])
                parts = (index.within(part.own_spans) for part in facts[number].triple)
                pools += [words[number], sentence, *parts, sentence - words[number]]
            members = [(row, stretch.places[p]) for row, pool in enumerate(pools) for p in pool if p in stretch.places]
            return Window(
                stretch.ids + self._subwords.end,
                list(stretch.places),
                stretch.starts,
                stretch.facts,
                np.array([signals.words[p] for p in stretch.places], np.float32),
                np.array([signals.of(facts[number], len(words[number])) for number in stretch.facts], np.float32),
                np.array(members, np.int32).T,
            )

        return [window(stretch) for stretch in stretches if stretch.facts]

    def _cut(self, style: str, index: WordIndex, sentences: list[range]) -> Iterator[_Stretch]:
        opening = [*self._subwords.start, *self._subwords.ids(f"{style}:")]
        stretch = _Stretch(list(opening))
        for sentence in sentences:
            case = str.lower if is_shouted(index.text(sentence)) else str
            pieces = [self._pieces(case(index.words[p])) for p in sentence]
            for position, word in zip(sentence, pieces):
                # A whole sentence must fit at its start, unless no window could hold it.
                needed = min(self._size // 2, sum(map(len, pieces))) if position == sentence.start else len(word)
                if len(stretch.ids) + needed > self._size:
                    yield stretch
                    stretch = _Stretch(list(opening))
                if position not in stretch.places:
                    stretch.places[position] = len(stretch.starts)
                    stretch.starts.append(len(stretch.ids))
                    stretch.ids += word
        yield stretch
