"""Stemmed ROUGE with exactly the values of rouge-score, quick enough for labels and features."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from esr.text.porter import stem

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
    return list(map(stem, _TOKEN.findall(text.lower())))


def ngrams(items: Sequence[str], size: int) -> Counts:
    return Counter(zip(*(items[i:] for i in range(size))))


def matches(candidate: Counts, reference: Counts) -> int:
    return sum([min(candidate[gram], reference[gram]) for gram in candidate.keys() & reference.keys()])


def overlap(candidate: Counts, reference: Counts) -> Overlap:
    shared = matches(candidate, reference)
    return Overlap(shared / max(1, candidate.total()), shared / max(1, reference.total()))


class _Subsequences:
    """Longest common subsequences with one row of tokens, a column of the table at a time in an integer's bits."""

    def __init__(self, row: Sequence[str]) -> None:
        self._all, self._places = (1 << len(row)) - 1, dict[str, int]()
        for position, token in enumerate(row):
            self._places[token] = self._places.get(token, 0) | 1 << position

    def _columns(self, other: Sequence[str]) -> list[tuple[int, int]]:
        """For each token, where the row has it, and clear bits where the subsequence grows (Hyyrö 2004)."""
        column, columns, repeats = self._all, [], True
        for equal in map(self._places.get, other):
            if equal:
                met = column & equal
                column, repeats = (column + met | column - met) & self._all, False
                columns.append((equal, column))
            elif not repeats:  # Of a run of tokens that the row lacks, one tells as much as all.
                columns.append((0, column))
                repeats = True
        return columns

    def length(self, other: Sequence[str]) -> int:
        columns = self._columns(other)
        return (self._all ^ columns[-1][1]).bit_count() if columns else 0

    def positions(self, other: Sequence[str]) -> Iterator[int]:
        """The row's positions in the one longest subsequence that ROUGE traces back."""
        remaining = self._all
        for equal, column in reversed(self._columns(other)):
            if not (stop := ((equal | ~column) & remaining).bit_length()):
                return
            if equal >> stop - 1 & 1:
                stop -= 1
                yield stop
            remaining = (1 << stop) - 1


class Profile:
    """A text's tokens, unigrams and bigrams, counted once for many comparisons."""

    def __init__(self, text: str) -> None:
        self.lines = [tokens(line) for line in text.split("\n")]
        self.tokens = [token for line in self.lines for token in line]
        self.unigrams, self.bigrams = ngrams(self.tokens, 1), ngrams(self.tokens, 2)

    def rouge1(self, reference: "Profile") -> Overlap:
        return overlap(self.unigrams, reference.unigrams)

    def rouge2(self, reference: "Profile") -> Overlap:
        return overlap(self.bigrams, reference.bigrams)

    def rouge_l(self, reference: "Profile") -> Overlap:
        return self._shares(_Subsequences(reference.tokens).length(self.tokens), reference)

    def rouge_lsum(self, reference: "Profile") -> Overlap:
        """ROUGE-L at the level of the summary, with each line as a sentence."""
        hits: Counts = Counter()
        for line in reference.lines:
            common = _Subsequences(line)
            hits.update((line[p],) for p in {p for own in self.lines for p in common.positions(own)})
        return self._shares(matches(hits, self.unigrams), reference)

    def mean_f1(self, reference: "Profile") -> float:
        return (self.rouge1(reference).f1 + self.rouge2(reference).f1) / 2

    def _shares(self, shared: int, reference: "Profile") -> Overlap:
        return Overlap(shared / max(1, len(self.tokens)), shared / max(1, len(reference.tokens)))
