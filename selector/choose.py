"""Choosing scored facts under the word budget, with the user's pins, drops and phrases.

The choice adds one fact at a time: the one that gains most, and leaves the drafts coherent and short enough.
"""

import math
from collections.abc import Iterable
from itertools import islice

from esr.errors import RecordError
from esr.protocols import Plain
from esr.record import Fact, Length, Record
from esr.text.draft import Draft, drafts
from esr.text.steering import Bans
from esr.text.terms import content_stems, count_words, has_phrase

from .centrality import ARTICLE_SIZE
from .coherence import Coherence
from .preferences import is_preamble
from .words import WordIndex
from .worth import NOTHING, Worth

# Words of the drafts. A selector may bring its own.
LENGTHS = {"prose": Length(74, 0.45), "headline": Length(20, 0.35)}
_GROWTH = 0.4
_SHARE_OF_SHORT_TEXT = 0.3
_SHORT_TEXT_WORDS = 24
# In words. It weighs more on a gain for each word, so it is lower there.
_SENTENCE_COST, _SENTENCE_COST_BY_WORD = 3, 2
_REPEAT = 0.6
_LATER, _OPENING_SENTENCES = 0.95, 5
_SHORTLIST = 120


class BudgetChooser(Plain):
    def choose(self, record: Record) -> set[int]:
        return {fact.id for fact in _Choice(record).make()}


def growth(size: int) -> float:
    """How many times the usual length a text of `size` words gets: twice at 8,500 words, four times at 48,000."""
    return float(max(1.0, size / ARTICLE_SIZE) ** _GROWTH)


def _length(sentences: Iterable[Draft]) -> int:
    return sum(count_words(draft.text) for draft in sentences)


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
        self.worth = Worth(record, self.index, self.open, self.target, self.length.price)
        self.scores, self.words = self.worth.scores, self.worth.words
        self.coherence = Coherence(record, list(self.index.content))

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
        shortlist = sorted(content, key=lambda fact: -self.worth.gain(fact, NOTHING))[: max(_SHORTLIST, self.target)]
        while fact := self._next(shortlist):
            self.chosen.append(fact)
        return self.chosen or [self._last_resort()]

    def _sentences(self) -> set[int]:
        """Those to choose from. Where summaries are a sentence or two, the best ones whole beat pieces of many."""
        content = self.index.content
        if self.settings.words or not self.length.sentences:
            return set(content)
        shares = {n: self.worth.overlap(own) / (len(own) + self.length.words) for n, own in content.items()}
        return set(sorted(content, key=lambda n: -shares[n])[: round(self.length.sentences * growth(self.index.size))])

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

    def _next(self, shortlist: list[Fact]) -> Fact | None:
        current = drafts(self.record, self.chosen)
        said, used = self.worth.said(self.chosen), {fact.sentence for fact in self.chosen}
        by_word, in_same_sentence = self.worth.by_word, said._replace(stems=set())
        hungry = not self.chosen or _length(current) < 0.8 * self.target
        gains, cost = [], self.worth.price * (_SENTENCE_COST_BY_WORD if by_word else _SENTENCE_COST)
        for fact in shortlist:
            if fact.sentence in used:
                gains.append((self.worth.gain(fact, in_same_sentence), fact))
            elif not (self.headline and used) and not self._repeats(fact, said.stems):
                gains.append((self.worth.gain(fact, said) - cost, fact))
        # Where few facts are worth their price, the least loss would only be the shortest fact.
        doubtful = len(self.index.content) > 1 or all(gain <= 0 for gain, _ in gains)
        by_score = doubtful and not (self.chosen or self.target)

        def merit(gain: float, fact: Fact) -> float:
            if by_score:
                return self._as_opening(fact)
            return gain / len(self.words[fact.id] - said.positions) if by_word and gain > -math.inf else gain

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
                self.worth.gain(f, NOTHING),
            ),
        )
