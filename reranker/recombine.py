"""The re-ranker of `--quality best`: summaries put together from the pool's sound sentences.

The pool is taken as a sample of what a good summary might say. A summary's score is the ROUGE that it can expect
against that sample, so the best one is often none of the candidates but their most agreed sentences.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from esr.protocols import Runtime
from esr.record import Candidate, Evidence, Record
from esr.screening import problems_of
from esr.text.draft import assemble
from esr.text.lexicon import ARTICLES, AUXILIARIES, COORDINATORS, PREPOSITIONS, THIRD_PERSON, word_set
from esr.text.rouge import Counts, Profile, ngrams
from esr.text.terms import content_stems, count_words, words

from .features import occurrences, profile
from .summscore import load
from .weighting import is_foreign

# Set on CNN/Daily Mail's validation split: the shares of the selector, of bigrams and of our own candidates' votes.
_SALIENCE, _BIGRAMS, _OWN_VOTES = 0.4, 0.25, 0.2
# The length of the expected summary, against the pool's mean. It gives about 60 words for an article.
_LENGTH = 0.8
# The cost of a word pair that only one candidate has, and not the source. That is what a slip in sampling looks like.
_SLIP = 0.5
_REPEAT = 0.5
_WIDTH, _OFFERED = 40, 3
_LEANS = THIRD_PERSON | COORDINATORS | word_set("this that these those however also then meanwhile both")
_OPENING = 3
_RUN_ON = re.compile(r"['‘][^'‘’]+[a-z]['’] [A-Z]")
_STRAY_STOP = re.compile(r"^[a-z]{2}|[a-z]{4}\. [a-z]")


class Expectation:
    """How likely a good summary is to hold each unigram and bigram, once or again."""

    def __init__(self, record: Record) -> None:
        pool = [c for c in record.candidates or [] if not c.repaired and words(c.text)]
        own = sum(not c.aligned for c in pool)
        share = _OWN_VOTES if 0 < own < len(pool) else bool(own)
        self._chances: defaultdict[object, float] = defaultdict(float)
        self.size = 0.0
        for candidate in pool:
            vote, text = (1 - share) / (len(pool) - own) if candidate.aligned else share / own, profile(candidate.text)
            for gram in occurrences(text.unigrams) | occurrences(text.bigrams):
                self._chances[gram] += vote
            self.size += _LENGTH * vote * len(text.tokens)
        holders = Counter(gram for candidate in pool for gram in profile(candidate.text).bigrams)
        known = profile(record.text).bigrams
        for slip in (gram for gram, count in holders.items() if count == 1 and gram not in known):
            self._chances[slip, 0] -= _SLIP
        self._salience: dict[object, float] = {}
        # Without our own rewrites the selector need not have run, and a pipe must not change the result.
        for fact in (record.facts or []) if own else []:
            text = Profile(fact.statement)
            for gram in occurrences(text.unigrams) | occurrences(text.bigrams):
                self._salience[gram] = max(self._salience.get(gram, 0.0), fact.score or 0.0)

    def matches(self, grams: Counts, said: Counts) -> tuple[float, float]:
        """The matches that `grams` add to what is `said`: expected by the pool, and by the selector's scores."""
        agreed = salient = 0.0
        for gram, count in grams.items():
            weight = _BIGRAMS if len(gram) > 1 else 1 - _BIGRAMS
            for repeat in range(said[gram], said[gram] + count):
                agreed += weight * self._chances[gram, repeat]
                salient += weight * self._salience.get((gram, repeat), 0.0)
        return agreed, salient


def _mixed(agreed: float, salient: float) -> float:
    return (1 - _SALIENCE) * agreed + _SALIENCE * salient


@dataclass
class _Sentence:
    """A sentence that passed the check, with its places in the candidates and the sentences that it followed."""

    text: str
    evidence: Evidence
    places: list[int] = field(default_factory=list)
    follows: list[set[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        own = Profile(self.text)
        self.grams, self.size, self.stems = own.unigrams + own.bigrams, len(own.tokens), content_stems(self.text)
        self.trigrams = set(ngrams(own.tokens, 3))
        self._leans = not _LEANS.isdisjoint(words(self.text)[:_OPENING])

    def repeats(self, stems: set[str]) -> bool:
        return len(self.stems & stems) > _REPEAT * min(len(self.stems), len(stems))

    def can_follow(self, before: tuple["_Sentence", ...]) -> bool:
        """One that leans on the sentence before it keeps that neighbour, or another wording of it."""
        if not before:
            return 0 in self.places
        if any(other.trigrams & self.trigrams or other.repeats(self.stems) for other in before):
            return False
        if len(self.stems.intersection(chain(*(other.stems for other in before)))) > _REPEAT * len(self.stems):
            return False
        return not self._leans or any(map(before[-1].repeats, self.follows))


class _Summary(NamedTuple):
    sentences: tuple[_Sentence, ...]
    grams: Counts
    matches: float
    size: int
    words: int


def _stands_alone(text: str) -> bool:
    """A news model also writes fragments, highlights with no subject, and quotations with no stop after them."""
    first, second, *_ = *words(text), "", ""
    subjectless = first in AUXILIARIES or (first.endswith("ed") and second in ARTICLES | PREPOSITIONS)
    return not (subjectless or (_STRAY_STOP.search(text) and not text.islower()) or _RUN_ON.search(text))


def _sound_sentences(record: Record) -> list[_Sentence]:
    """In the order that the candidates tend to give them."""
    found: dict[str, _Sentence] = {}
    for candidate in record.candidates or []:
        before: set[str] = set()
        for place, evidence in enumerate(candidate.evidence or []):
            text = candidate.text[slice(*evidence.span)]
            if evidence.facts and not problems_of(candidate, evidence) and _stands_alone(text):
                sentence = found.get(text) or found.setdefault(text, _Sentence(text, evidence))
                sentence.places.append(place)
                sentence.follows.append(before)
            before = content_stems(text)
    return sorted(found.values(), key=lambda sentence: (fmean(sentence.places), sentence.evidence.facts))


class Recombiner:
    """A headline, and a pool of our own rewrites alone, are ranked by the `fast` weights, or the argument's."""

    def __init__(self, argument: str | None, runtime: Runtime) -> None:
        self._plain = load(argument, runtime)
        self.needs_support = self._plain.needs_support

    @staticmethod
    def _applies(record: Record) -> bool:
        settings = record.settings
        held = settings.keep or any(fact.pin for fact in record.facts or [])
        return settings.style == "prose" and is_foreign(record) and not held

    def compose(self, record: Record) -> list[Candidate]:
        """A beam search through the sentences in their order, taking or leaving each."""
        if not self._applies(record):
            return []
        expected, limit = Expectation(record), record.settings.words

        def f1(summary: _Summary) -> float:
            return 2 * summary.matches / max(1, summary.size + expected.size)

        beam, found = [_Summary((), Counter(), 0.0, 0, 0)], list[_Summary]()
        for sentence in _sound_sentences(record):
            length = count_words(sentence.text)
            longer = [
                _Summary(
                    (*old.sentences, sentence),
                    old.grams + sentence.grams,
                    old.matches + _mixed(*expected.matches(sentence.grams, old.grams)),
                    old.size + sentence.size,
                    old.words + length,
                )
                for old in beam
                if sentence.can_follow(old.sentences) and (limit is None or old.words + length <= limit)
            ]
            found = sorted(found + longer, key=f1, reverse=True)[:_OFFERED]
            # At this price a word, a summary with room left is compared fairly with a full one.
            price = f1(found[0]) / 2 if found else 0.0
            beam = [beam[0], *sorted(beam[1:] + longer, key=lambda s: price * s.size - s.matches)[:_WIDTH]]
        made = [
            assemble(((s.text, s.evidence.facts, s.evidence.fallback) for s in own.sentences), "prose") for own in found
        ]
        for candidate in made:
            candidate.problems, candidate.repaired, candidate.aligned = [], True, True
        given = {candidate.text for candidate in record.candidates or [] if not candidate.problems}
        return [candidate for candidate in made if candidate.text not in given]

    def score(self, record: Record) -> list[tuple[float, dict[str, float]]]:
        if not self._applies(record):
            return self._plain.score(record)
        expected, ranks = Expectation(record), []
        for text in (profile(candidate.text) for candidate in record.candidates or []):
            matches = expected.matches(text.unigrams + text.bigrams, Counter())
            agreed, salient = (round(2 * value / max(1, len(text.tokens) + expected.size), 4) for value in matches)
            ranks.append((round(_mixed(agreed, salient), 4), {"agreement": agreed, "salience": salient}))
        return ranks
