"""SummScore's lexical features, and what the pool of candidates and the check say about each."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from esr.errors import RecordError
from esr.protocols import Plain, Runtime
from esr.record import Record
from esr.text.rouge import Counts, Profile, matches, ngrams, tokens
from esr.text.terms import count_words

# Features ask for the same texts in turn: one record's source and candidates.
profile = lru_cache(maxsize=128)(Profile)


def profiles(record: Record) -> list[Profile]:
    return [profile(candidate.text) for candidate in record.candidates or []]


def occurrences(counts: Counts) -> set[tuple[tuple[str, ...], int]]:
    """N-grams numbered by repeat, so that two texts' clipped matches are the intersection of two sets."""
    return {(gram, repeat) for gram, count in counts.items() for repeat in range(count)}


@lru_cache(maxsize=1)
def _orders(source: Profile) -> list[Counts]:
    return [source.unigrams, source.bigrams, ngrams(source.tokens, 3), ngrams(source.tokens, 4)]


@lru_cache(maxsize=128)
def _precision(candidate: Profile, source: Profile) -> float:
    pairs = ((ngrams(candidate.tokens, n), counts) for n, counts in enumerate(_orders(source), 1))
    return float(math.prod(matches(grams, counts) / max(1, grams.total()) for grams, counts in pairs) ** 0.25)


class Rouge1(Plain):
    def values(self, record: Record) -> Sequence[float]:
        return [own.rouge1(profile(record.text)).f1 for own in profiles(record)]


class Rouge2(Plain):
    def values(self, record: Record) -> Sequence[float]:
        return [own.rouge2(profile(record.text)).f1 for own in profiles(record)]


class Precision(Plain):
    """BLEU less its brevity penalty, which against a whole article is near 0 and drowns the rest."""

    def values(self, record: Record) -> Sequence[float]:
        return [_precision(own, profile(record.text)) for own in profiles(record)]


class Bleu(Plain):
    """Unsmoothed sentence BLEU of orders 1 to 4, from 0 to 1, on ROUGE's stemmed tokens."""

    def values(self, record: Record) -> Sequence[float]:
        source = profile(record.text)
        return [
            _precision(own, source) * math.exp(min(0, 1 - len(source.tokens) / max(1, len(own.tokens))))
            for own in profiles(record)
        ]


class Diversity(Plain):
    """The share of n-grams that are distinct, averaged over orders 1 to 3."""

    def values(self, record: Record) -> Sequence[float]:
        return [
            fmean(len(grams) / max(1, grams.total()) for grams in (own.unigrams, own.bigrams, ngrams(own.tokens, 3)))
            for own in profiles(record)
        ]


class Length:
    """The inverse of the distance from the number of words in the argument."""

    def __init__(self, argument: str, runtime: Runtime | None = None) -> None:
        self._target = float(argument)

    def values(self, record: Record) -> Sequence[float]:
        return [1 / max(1.0, abs(count_words(c.text) - self._target)) for c in record.candidates or []]


class Consensus(Plain):
    """The mean of ROUGE-1 and ROUGE-2 against the other candidates. A repeated candidate votes each time."""

    def values(self, record: Record) -> Sequence[float]:
        pool = profiles(record)
        totals = [0.0] * len(pool)
        for sets in ([occurrences(own.unigrams) for own in pool], [occurrences(own.bigrams) for own in pool]):
            for i, own in enumerate(sets):
                for j, other in enumerate(sets[:i]):
                    half_f1 = len(own & other) / max(1, len(own) + len(other))
                    totals[i] += half_f1
                    totals[j] += half_f1
        return [total / (len(pool) - 1) if len(pool) > 1 else 1.0 for total in totals]


class Selection(Plain):
    """The F1 that a candidate can expect if a summary holds each word as likely as any scored fact that has it."""

    def values(self, record: Record) -> Sequence[float]:
        wanted: dict[str, float] = defaultdict(float)
        for fact in record.facts or []:
            for token in dict.fromkeys(tokens(fact.statement)):
                wanted[token] += (1 - wanted[token]) * (fact.score or 0.0)
        size = sum(wanted.values())
        return [
            2 * sum(wanted.get(token, 0.0) for token in dict.fromkeys(own.tokens)) / max(1, size + len(own.tokens))
            for own in profiles(record)
        ]


class Order(Plain):
    """The inverse of each candidate's place: by likelihood for our own rewrites, and as listed for others."""

    def values(self, record: Record) -> Sequence[float]:
        costs = [0.0 if c.aligned else -(c.likelihood or 0.0) for c in record.candidates or []]
        ranked = sorted(range(len(costs)), key=costs.__getitem__)
        return [1 / (1 + ranked.index(number)) for number in range(len(costs))]


class Likelihood(Plain):
    def values(self, record: Record) -> Sequence[float]:
        return [candidate.likelihood or 0.0 for candidate in record.candidates or []]


class Support(Plain):
    """The check's support of the weakest sentence."""

    def values(self, record: Record) -> Sequence[float]:
        supports = [c.support for c in record.candidates or [] if c.support is not None]
        if len(supports) < len(record.candidates or []):
            raise RecordError("The feature 'support' needs checked candidates. Run esr rerank --check flag first.")
        return supports
