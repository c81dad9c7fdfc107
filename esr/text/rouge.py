"""Stemmed ROUGE-N from n-gram counts, quick enough for labels and features."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from esr.text.terms import stem

Counts: TypeAlias = Counter[tuple[str, ...]]

_TOKEN = re.compile(r"[a-z0-9]+")


class Overlap(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def tokens(text: str) -> list[str]:
    return [stem(token) for token in _TOKEN.findall(text.lower())]


def ngrams(items: Sequence[str], size: int) -> Counts:
    return Counter(zip(*(items[i:] for i in range(size))))


def matches(candidate: Counts, reference: Counts) -> int:
    return sum(min(count, reference[gram]) for gram, count in candidate.items() if gram in reference)


def overlap(candidate: Counts, reference: Counts) -> Overlap:
    shared = matches(candidate, reference)
    return Overlap(shared / max(1, candidate.total()), shared / max(1, reference.total()))


class Profile:
    """A text's unigrams and bigrams, counted once for many comparisons."""

    def __init__(self, text: str) -> None:
        self.tokens = tokens(text)
        self.unigrams, self.bigrams = ngrams(self.tokens, 1), ngrams(self.tokens, 2)

    def rouge1(self, reference: "Profile") -> Overlap:
        return overlap(self.unigrams, reference.unigrams)

    def rouge2(self, reference: "Profile") -> Overlap:
        return overlap(self.bigrams, reference.bigrams)

    def mean_f1(self, reference: "Profile") -> float:
        return (self.rouge1(reference).f1 + self.rouge2(reference).f1) / 2
