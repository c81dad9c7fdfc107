"""Choosing scored facts under the word budget, with the user's pins, drops and phrases.

Facts overlap, so their scores are first spread over their words: a word is wanted as much as any fact that
holds it. The choice then adds, one at a time, the fact whose new words are worth most above the price of a
word, and that price rises until the budget is met. For an article it compares facts by their gain
for each word, and values a word also by what it adds to those already chosen.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from esr.errors import RecordError
from esr.protocols import Plain
from esr.record import Fact, Length, Record
from esr.text.draft import Draft, drafts
from esr.text.steering import Bans
from esr.text.terms import content_stems, count_words, has_phrase

from .centrality import ARTICLE_SIZE, breadth, centred
from .coherence import Coherence
from .coverage import Coverage
from .preferences import front_loaded, is_preamble, preferred_scores
from .words import WordIndex

# Words of the drafts. A selector that was trained for a domain brings its own.
LENGTHS = {"prose": Length(74, 0.45), "headline": Length(20, 0.35)}
_GROWTH = 0.4
_SHARE_OF_SHORT_TEXT = 0.3
_SHORT_TEXT_WORDS = 24
# In words. It weighs more on a gain for each word, so it is lower there.
_SENTENCE_COST, _SENTENCE_COST_BY_WORD = 3, 2
_REPEAT = 0.6
_REPEATED_WORD = 0.3
_LATER, _OPENING_SENTENCES = 0.95, 5
_SHORTLIST = 120
# The share of coverage in a gain, and its price against that of worth, which runs higher.
_COVERAGE, _COVERAGE_PRICE = 0.6, 0.7


class BudgetChooser(Plain):
    def choose(self, record: Record) -> set[int]:
        return {fact.id for fact in _Choice(record).make()}


def growth(size: int) -> float:
    """How many times the usual length a text of `size` words gets: twice at 8,500 words, four times at 48,000."""
    return float(max(1.0, size / ARTICLE_SIZE) ** _GROWTH)


def _length(sentences: Iterable[Draft]) -> int:
    return sum(count_words(draft.text) for draft in sentences)


class _Said(NamedTuple):
    """The words chosen so far: their positions, the stems that count as repeated, and each word's uses."""

    positions: set[int]
    stems: set[str]
    uses: Counter[str]


_NOTHING = _Said(set(), set(), Counter())


class _Choice:
    def __init__(self, record: Record) -> None:
        self.record, self.settings, self.index = record, record.settings, WordIndex(record)
        bans, facts = Bans(record), record.facts or []
        self.chosen = [fact for fact in facts if fact.pin]
        self.open = [fact for fact in facts if not fact.pin and not bans.rules_out(fact)]
        self.length = record.length or LENGTHS[self.settings.style]
        self.headline = self.settings.style == "headline"
        usual = self.length.words * (1 if self.headline else growth(self.index.size))
        self.ceiling = self.settings.words or round(usual)
        self.target = self._target()
        scores, weight = preferred_scores(record, self.open), breadth(record, self.index)
        if weight and not self.settings.focus:
            scores = centred(scores, self.open, self.index, weight)
        # A long text has so many small facts that the densest say nothing: "There was an increase."
        self.by_word = bool(self.target) and not weight
        if self.by_word and not self.settings.focus:
            scores = front_loaded(scores, self.open, list(self.index.content))
        # A longer summary has to use its key words again.
        self.repeated_word = _REPEATED_WORD + (1 - _REPEATED_WORD) * weight
        self.words = {fact.id: self.index.of(fact) for fact in (*self.chosen, *self.open)}
        self.scores, self.worth = scores, defaultdict[int, float](float)
        for fact in self.open:
            for position in self.words[fact.id]:
                known, score = self.worth[position], scores[fact.id]
                # Within one sentence the facts' chances add up. Across many, that would favour much-divided ones.
                self.worth[position] = max(known, score) if self.target else known + score - known * score
        self.coverage = Coverage(self.index, self.worth)
        self.coverage_weight = _COVERAGE * (1 - weight) if self.target else 0.0
        self.coherence = Coherence(record, list(self.index.content))
        ranked = sorted(self.worth.values(), reverse=True)
        at_target = ranked[min(self.target, len(ranked)) - 1] if ranked and self.target else 1.0
        self.price = min(self.length.price, 0.9 * at_target)
        if self.settings.words and self.settings.words < len(ranked):
            self.price = max(self.price, 0.9 * ranked[self.settings.words])

    def _target(self) -> int:
        """The length to fill even with facts of low score. A single sentence has none: only what scores well."""
        if self.headline or len(self.index.content) < 2:
            return 0
        size = self.index.size
        return min(self.ceiling, round(max(_SHARE_OF_SHORT_TEXT * size, min(_SHORT_TEXT_WORDS, size / 2))))

    def make(self) -> list[Fact]:
        self._add_kept_phrases()
        limit = self.settings.words
        if limit and (needed := _length(drafts(self.record, self.chosen))) > limit:
            raise RecordError(
                f"The pinned facts and kept phrases need {needed} words, and --words allows {limit}. "
                "Raise it, or pin less."
            )
        sentences = self._sentences()
        content = (fact for fact in self.open if fact.sentence in sentences)
        if self.headline:
            content = (fact for fact in content if not is_preamble(fact))
        shortlist = sorted(content, key=lambda fact: -self._gain(fact, _NOTHING))[: max(_SHORTLIST, self.target)]
        while fact := self._next(shortlist):
            self.chosen.append(fact)
        return self.chosen or [self._last_resort()]

    def _sentences(self) -> set[int]:
        """Those to choose from. Where summaries are a sentence or two, the best ones whole beat pieces of many."""
        totals = dict.fromkeys(self.index.content, 0.0)
        for fact in (fact for fact in self.open if fact.sentence in totals):
            totals[fact.sentence] += self.scores[fact.id] ** 2
        count = None if self.settings.words else self.length.sentences
        return set(
            sorted(totals, key=lambda number: -totals[number])[: count and round(count * growth(self.index.size))]
        )

    def _add_kept_phrases(self) -> None:
        for phrase in self.settings.keep:
            if any(has_phrase(draft.text, phrase) for draft in drafts(self.record, self.chosen)):
                continue
            sentences = {
                n for n, (a, b) in enumerate(self.record.sentences or []) if has_phrase(self.record.text[a:b], phrase)
            }
            holders = [
                f for f in self.open if f.sentence in sentences and has_phrase(drafts(self.record, [f])[0].text, phrase)
            ]
            if not holders:
                cause = (
                    "no fact that is allowed holds all of it. Keep a shorter phrase"
                    if sentences
                    else "the text lacks it"
                )
                raise RecordError(f"Cannot keep {phrase!r}: {cause}.")
            fitting = [f for f in holders if _length(drafts(self.record, [*self.chosen, f])) <= self.ceiling]
            shortest = min(holders, key=lambda fact: len(self.words[fact.id]))
            self.chosen.append(
                max(fitting, key=lambda f: (bool(f.relation.spans), self.scores[f.id]), default=shortest)
            )

    def _gain(self, fact: Fact, said: _Said) -> float:
        new = self.words[fact.id] - said.positions
        gain = -self.price * len(new)
        for position in new:
            repeated = bool(said.stems) and not said.stems.isdisjoint(content_stems(self.index.words[position]))
            gain += self.worth[position] * (self.repeated_word if repeated else 1)
        if self.coverage_weight:
            covering = self.coverage.added(new, said.uses) - _COVERAGE_PRICE * self.price * len(new)
            gain += self.coverage_weight * (covering - gain)
        # Of facts with the same words, the better scored one.
        return gain + 1e-3 * self.scores[fact.id] if new else -math.inf

    def _next(self, shortlist: list[Fact]) -> Fact | None:
        current = drafts(self.record, self.chosen)
        covered = {position for fact in self.chosen for position in self.words[fact.id]}
        used = {fact.sentence for fact in self.chosen}
        said = _Said(covered, content_stems(self.index.text(covered)), self.coverage.count(covered))
        hungry = not self.chosen or _length(current) < 0.8 * self.target
        gains, cost = [], self.price * (_SENTENCE_COST_BY_WORD if self.by_word else _SENTENCE_COST)
        for fact in shortlist:
            if fact.sentence in used:
                gains.append((self._gain(fact, said._replace(stems=set())), fact))
            elif not (self.headline and used) and not self._repeats(fact, said.stems):
                gains.append((self._gain(fact, said) - cost, fact))
        # Where few facts are worth their price, the least loss would only be the shortest fact.
        doubtful = len(self.index.content) > 1 or all(gain <= 0 for gain, _ in gains)
        by_score = doubtful and not (self.chosen or self.target)

        def merit(gain: float, fact: Fact) -> float:
            if by_score:
                return self._as_opening(fact)
            return gain / len(self.words[fact.id] - covered) if self.by_word and gain > -math.inf else gain

        for gain, fact in sorted(gains, key=lambda pair: -merit(*pair)):
            worthwhile = gain > 1e-3 or (hungry and gain > -math.inf and (self.scores[fact.id] > 0 or not self.chosen))
            if worthwhile and self._reads_well(current, drafts(self.record, [*self.chosen, fact])):
                return fact
            if gain <= 0 and not hungry:
                break
        return None

    def _as_opening(self, fact: Fact) -> float:
        """A text names its subject early, so a later fact must be clearly better."""
        place = sum(number < fact.sentence for number in islice(self.index.content, _OPENING_SENTENCES))
        return float(self.scores[fact.id] * _LATER**place)

    def _repeats(self, fact: Fact, said: set[str]) -> bool:
        stems = content_stems(self.index.text(self.words[fact.id]))
        return bool(said) and len(stems & said) >= _REPEAT * len(stems)

    def _reads_well(self, before: list[Draft], after: list[Draft]) -> bool:
        too_long = _length(after) > self.ceiling and (
            bool(before) or self.settings.words is not None or not self.headline
        )
        if too_long or (self.headline and len(after) > max(1, len(before))):
            return False
        return self.coherence.faults(after) <= self.coherence.faults(before)

    def _last_resort(self) -> Fact:
        """The best fact within the hard limit, when none reads well within the usual length."""
        if not self.open:
            raise RecordError("Every fact is dropped or avoided, so nothing is left to say.")
        sizes = {fact.id: _length(drafts(self.record, [fact])) for fact in self.open}
        if not (fitting := [fact for fact in self.open if sizes[fact.id] <= (self.settings.words or math.inf)]):
            raise RecordError(
                f"No fact fits in {self.settings.words} words: the shortest has {min(sizes.values())}. Raise --words."
            )
        return max(
            fitting,
            key=lambda f: (
                f.sentence in self.index.content,
                bool(f.relation.spans),
                sizes[f.id] <= 2 * self.ceiling,
                self._gain(f, _NOTHING),
            ),
        )
