"""What a fact adds to a summary, above the price of its words.

Facts overlap, so their scores are first spread over their words: a word is wanted as much as any fact that holds it.
Where there is a length to fill, the price falls until enough words are worth it.
"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from esr.record import Fact, Record
from esr.text.terms import content_stems

from .centrality import breadth, centred
from .coverage import Coverage
from .preferences import front_loaded, preferred_scores
from .words import WordIndex

_REPEATED_WORD = 0.3
# The share of coverage in a gain, and its price against that of worth, which runs higher.
_COVERAGE, _COVERAGE_PRICE = 0.6, 0.7


class Said(NamedTuple):
    """The words chosen so far: their positions, the stems that count as repeated, and each word's uses."""

    positions: set[int]
    stems: set[str]
    uses: Counter[str]


NOTHING = Said(set(), set(), Counter())


class Worth:
    """`facts` are those to choose from, `target` is the length to fill or 0, and `price` is a word's highest."""

    def __init__(self, record: Record, index: WordIndex, facts: list[Fact], target: int, price: float) -> None:
        self._index, settings, broad = index, record.settings, breadth(record, index)
        # A long text has so many small facts that the best for each word say nothing: "There was an increase."
        self.by_word = bool(target) and not broad
        self.words = {fact.id: index.of(fact) for fact in facts}
        self.scores = preferred_scores(record, facts)
        if broad and not settings.focus:
            self.scores = centred(self.scores, facts, index, broad)
        elif self.by_word and not settings.focus:
            self.scores = front_loaded(self.scores, facts, list(index.content))
        self._worth = defaultdict[int, float](float)
        for number, score in self.scores.items():
            for position in self.words[number]:
                known = self._worth[position]
                # Within one sentence the facts' chances add up. Across many, that would favour much-divided ones.
                self._worth[position] = max(known, score) if target else known + score - known * score
        # A longer summary has to use its key words again.
        self._repeated_word = _REPEATED_WORD + (1 - _REPEATED_WORD) * broad
        self._coverage_weight = _COVERAGE * (1 - broad) * bool(target)
        self._coverage = Coverage(index, self._worth if self._coverage_weight else {})
        ranked = sorted(self._worth.values(), reverse=True)
        at_target = ranked[min(target, len(ranked)) - 1] if ranked and target else 1.0
        self.price = min(price, 0.9 * at_target)
        if settings.words and settings.words < len(ranked):
            self.price = max(self.price, 0.9 * ranked[settings.words])

    def said(self, facts: list[Fact]) -> Said:
        positions = {position for fact in facts for position in self._index.of(fact)}
        return Said(positions, content_stems(self._index.text(positions)), self._coverage.count(positions))

    def gain(self, fact: Fact, said: Said) -> float:
        new = self.words[fact.id] - said.positions
        gain = -self.price * len(new)
        for position in new:
            repeated = bool(said.stems) and not said.stems.isdisjoint(content_stems(self._index.words[position]))
            gain += self._worth[position] * (self._repeated_word if repeated else 1)
        if self._coverage_weight:
            covering = self._coverage.added(new, said.uses) - _COVERAGE_PRICE * self.price * len(new)
            gain += self._coverage_weight * (covering - gain)
        # Of facts with the same words, the better scored one.
        return gain + 1e-3 * self.scores[fact.id] if new else -math.inf

    def overlap(self, sentence: range) -> float:
        """How many words a whole sentence can expect to share with a good summary."""
        worth = sum(self._worth.get(position, 0.0) for position in sentence)
        return worth + self._coverage_weight * (self._coverage.added(sentence, Counter()) - worth)
