"""What the `span` selector's encoder cannot see from inside a window: places and weights in the whole text."""

import math
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from esr.record import Fact, Record
from esr.text.terms import content_stems

from .centrality import ARTICLE_SIZE, sums_up
from .words import WordIndex, spelling

WORD_FEATURES = 9
FACT_FEATURES = 14
_LEAD_SENTENCES = 3
# The model learned from articles. A longer text is described to it as one of this size, so its end can compete.
_MOST_WORDS, _MOST_SENTENCES = ARTICLE_SIZE, 60
_MIDDLE = 12


@lru_cache(maxsize=50_000)
def _stems(word: str) -> frozenset[str]:
    return frozenset(content_stems(word))


def _phrase_counts(words: dict[int, str]) -> Counter[int]:
    """For each word, how often the text has it beside one of its neighbours. "Of the" is no phrase."""
    spelled = [position for position, word in words.items() if spelling(word)]
    phrases = {
        (a, b): (spelling(words[a]), spelling(words[b]))
        for a, b in pairwise(spelled)
        if _stems(words[a]) or _stems(words[b])
    }
    counts, most = Counter(phrases.values()), Counter[int]()
    for positions, phrase in phrases.items():
        for position in positions:
            most[position] = max(most[position], counts[phrase])
    return most


class Signals:
    """`documents` holds each document's sentences as ranges of words. A word weighs by its count in all of them."""

    def __init__(self, record: Record, index: WordIndex, documents: list[list[range]]) -> None:
        self._index = index
        # Headlines are learned from single sentences. A longer text's is of the facts that its summary needs.
        self.style = record.settings.style if len(index.content) == 1 else "prose"
        self._stems = {p: _stems(index.words[p]) for sentence in index.content.values() for p in sentence}
        counts = Counter(stem for word in self._stems.values() for stem in word)
        # The count of a text's key words grows about as the root of its length.
        scale = min(1.0, _MOST_WORDS / max(1, len(self._stems))) ** 0.5
        self._weights = {
            p: math.log(max(1.0, scale * max((counts[stem] for stem in word), default=1)))
            for p, word in self._stems.items()
        }
        self._displayed = {stem for p in index.captions for stem in _stems(index.words[p])}
        phrases = _phrase_counts({p: index.words[p] for p in sorted({*self._stems, *index.captions})})
        self._phrases = {p: math.log(max(1.0, scale * count)) for p, count in phrases.items()}
        self.words: dict[int, list[float]] = {}
        for sentences in documents:
            self._describe(sentences)

    def _describe(self, sentences: list[range]) -> None:
        stems, seen = self._stems, set[str]()
        lead = {stem for sentence in sentences[:_LEAD_SENTENCES] for p in sentence for stem in stems[p]}
        size = math.log(min(_MOST_WORDS, max(1, sum(map(len, sentences))))) / 3 - 1.5
        for number, sentence in enumerate(sentences):
            centrality = sum(self._weights[p] for p in sentence) / max(1, sum(bool(stems[p]) for p in sentence))
            place = self._place(number, sentences)
            for p in sentence:
                self.words[p] = [
                    self._weights[p],
                    float(number >= _LEAD_SENTENCES and not lead.isdisjoint(stems[p])),
                    float(not stems[p] <= seen),
                    math.log1p(place) / 2,
                    1 / (1 + place),
                    size,
                    centrality,
                    self._phrases.get(p, 0.0),
                    float(not self._displayed.isdisjoint(stems[p])),
                ]
                seen |= stems[p]

    def _place(self, number: int, sentences: list[range]) -> int:
        """In a report, the end matters almost as the start does, and a sentence that sums up is a second lead."""
        if len(sentences) <= 2 * _MOST_SENTENCES:
            return min(number, _MOST_SENTENCES)
        return 0 if sums_up(self._index, sentences[number]) else min(number, _MIDDLE, len(sentences) - number)

    def of(self, fact: Fact, words: int) -> list[float]:
        kinds, content = {qualifier.kind for qualifier in fact.qualifiers}, self._index.content
        return [
            math.log1p(words) - 2,
            words / len(content[fact.sentence]),
            fact.confidence,
            math.log(min(_MOST_SENTENCES, len(content))) / 2,
            float(self.style == "headline"),
            float(not fact.relation.spans),
            float(not fact.object.text),
            float(fact.subject.mention is not None),
            *(float(name in fact.extractors) for name in ("clause", "short", "conjunct", "sentence")),
            *(float(kind in kinds) for kind in ("attribution", "restriction")),
        ]
