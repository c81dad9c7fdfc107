"""The `span` selector's input: a record in windows of whole sentences, with where each fact lies."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from esr.models.runtime import Array
from esr.models.subwords import Subwords
from esr.record import Fact, Record
from esr.text.terms import content_stems, is_shouted

from .words import WordIndex

WINDOW_TOKENS = 256
POOLS = 6
WORD_FEATURES = 7
FACT_FEATURES = 14
_PIECES_PER_WORD = 8
_LEAD_SENTENCES = 3


@dataclass
class Window:
    """Encoder input for the words from `first` on. `pools` holds, for each fact, `POOLS` lists of words."""

    ids: list[int]
    first: int
    starts: list[int] = field(default_factory=list)
    word_features: list[list[float]] = field(default_factory=list)
    facts: list[int] = field(default_factory=list)
    pools: list[list[int]] = field(default_factory=list)
    fact_features: list[list[float]] = field(default_factory=list)

    def arrays(self) -> tuple[Array, Array, Array]:
        """The words' features, a 0/1 matrix of pools by words, and the facts' features."""
        members = np.zeros((len(self.pools), len(self.starts)), np.float32)
        for row, words in zip(members, self.pools):
            row[words] = 1
        return np.array(self.word_features, np.float32), members, np.array(self.fact_features, np.float32)


class WindowMaker:
    def __init__(self, subwords: Subwords) -> None:
        self._subwords = subwords
        self._pieces = lru_cache(maxsize=50_000)(
            lambda word: subwords.ids(f" {word}")[:_PIECES_PER_WORD] or subwords.ids("?")
        )

    def __call__(self, record: Record) -> list[Window]:
        index = WordIndex(record)
        sentences = [index.range(span) for span in record.sentences or []]
        features = _word_features(index, sentences)
        windows = list(self._cut(record, index, sentences))
        holder = {w.first + i: w for w in windows for i in range(len(w.starts))}
        for window in windows:
            window.word_features = features[window.first : window.first + len(window.starts)]
        for number, fact in enumerate(record.facts or []):
            words, sentence = index.of(fact), sentences[fact.sentence]
            window = holder.get(min(words.intersection(sentence), default=sentence.start), windows[-1])
            parts = [index.within(part.own_spans) for part in fact.triple]
            pools = [words, set(sentence), *parts, set(sentence) - words]
            window.pools += [[p - window.first for p in pool if holder.get(p) is window] for pool in pools]
            window.facts.append(number)
            window.fact_features.append(_fact_features(record, fact, len(words), len(sentence)))
        return [window for window in windows if window.facts]

    def _cut(self, record: Record, index: WordIndex, sentences: list[range]) -> Iterator[Window]:
        shouted = {p for sentence in sentences if is_shouted(index.text(sentence)) for p in sentence}
        pieces = [self._pieces(word.lower() if p in shouted else word) for p, word in enumerate(index.words)]
        # The size that must fit at each word: a whole sentence at its start, unless no window could hold it.
        needs = [len(word) for word in pieces]
        for sentence in filter(None, sentences):
            needs[sentence.start] = min(WINDOW_TOKENS // 2, sum(len(pieces[p]) for p in sentence))
        opening = [*self._subwords.start, *self._subwords.ids(f"{_style(record)}:")]
        window = Window(list(opening), 0)
        for position, word in enumerate(pieces):
            if len(window.ids) + needs[position] > WINDOW_TOKENS:
                window.ids += self._subwords.end
                yield window
                window = Window(list(opening), position)
            window.starts.append(len(window.ids))
            window.ids += word
        window.ids += self._subwords.end
        yield window


def _style(record: Record) -> str:
    """Headlines are learned from single sentences. A longer text's headline is of the facts that its summary needs."""
    return record.settings.style if len(record.sentences or []) == 1 else "prose"


def _word_features(index: WordIndex, sentences: list[range]) -> list[list[float]]:
    """What the encoder cannot see from inside a window: a word's place and weight in the whole text."""
    stems = [_stems(word) for word in index.words]
    counts = Counter(stem for word in stems for stem in word)
    lead = {stem for sentence in sentences[:_LEAD_SENTENCES] for p in sentence for stem in stems[p]}
    weights = [math.log(max((counts[stem] for stem in word), default=1)) for word in stems]
    features = [[0.0] * WORD_FEATURES for _ in stems]
    seen: set[str] = set()
    for number, sentence in enumerate(sentences):
        centrality = sum(weights[p] for p in sentence) / max(1, sum(bool(stems[p]) for p in sentence))
        for p in sentence:
            features[p] = [
                weights[p],
                float(number >= _LEAD_SENTENCES and not lead.isdisjoint(stems[p])),
                float(bool(stems[p] - seen)),
                math.log1p(number) / 2,
                1 / (1 + number),
                math.log(len(stems)) / 3 - 1.5,
                centrality,
            ]
            seen |= stems[p]
    return features


@lru_cache(maxsize=50_000)
def _stems(word: str) -> frozenset[str]:
    return frozenset(content_stems(word))


def _fact_features(record: Record, fact: Fact, words: int, sentence_words: int) -> list[float]:
    kinds = {qualifier.kind for qualifier in fact.qualifiers}
    return [
        math.log1p(words) - 2,
        words / max(1, sentence_words),
        fact.confidence,
        math.log(len(record.sentences or [0])) / 2,
        float(_style(record) == "headline"),
        float(not fact.relation.spans),
        float(not fact.object.text),
        float(fact.subject.mention is not None),
        *(float(name in fact.extractors) for name in ("clause", "short", "conjunct", "sentence")),
        *(float(kind in kinds) for kind in ("attribution", "restriction")),
    ]
