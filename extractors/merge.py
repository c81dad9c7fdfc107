"""Merging near-duplicate facts by the Jaccard similarity of their unigrams and bigrams."""

from collections.abc import Set
from functools import cached_property
from itertools import groupby, pairwise

from msgspec.structs import replace

from esr.errors import UsageError
from esr.protocols import Runtime
from esr.record import Fact
from esr.text.lexicon import CONDITIONS, DENIALS, HEDGES, LIMITERS, MODALS, NEGATIONS
from esr.text.terms import names, numbers, words
from esr.tree import Document

UNIGRAM_WEIGHT = 0.75
THRESHOLD = 0.8

_TURNING_WORDS = NEGATIONS | DENIALS | HEDGES | MODALS | LIMITERS | CONDITIONS


def _jaccard(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / len(first | second) if first or second else 1.0


class _Entry:
    def __init__(self, fact: Fact) -> None:
        self.fact = replace(fact, extractors=list(fact.extractors))
        # A restriction is part of what is stated; it is only kept out of the triple.
        stated = " ".join([fact.statement, *(q.text for q in fact.qualifiers if q.kind == "restriction")])
        items = words(stated) or [stated]
        self.unigrams, self.bigrams = set(items), set(pairwise(items))
        self._stated = stated
        self.subject = set(words(fact.subject.text))

    @cached_property
    def essence(self) -> tuple[object, ...]:
        return (
            self.unigrams & _TURNING_WORDS,
            {number.value for number in numbers(self._stated)},
            names(self._stated),
            {q.text for q in self.fact.qualifiers if q.kind != "restriction"},
        )


class Merger:
    """Keeps the most confident of facts that say the same. Its argument is `λ1,threshold`; λ2 is 1 - λ1.

    Facts of different sentences, or that differ in a negation, number, name or qualifier, always stay apart.
    """

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        try:
            self._weight, self._threshold = map(float, argument.split(",")) if argument else (UNIGRAM_WEIGHT, THRESHOLD)
        except ValueError:
            raise UsageError(f"merge takes two numbers, as in merge:0.5,0.8, not {argument!r}.") from None

    def _same(self, first: _Entry, second: _Entry) -> bool:
        if first.subject and first.subject.isdisjoint(second.subject):
            return False
        unigrams, bigrams = _jaccard(first.unigrams, second.unigrams), _jaccard(first.bigrams, second.bigrams)
        alike = self._weight * unigrams + (1 - self._weight) * bigrams >= self._threshold
        return alike and first.essence == second.essence

    def refine(self, document: Document, facts: list[Fact]) -> list[Fact]:
        merged = []
        ordered = sorted(facts, key=lambda fact: (fact.sentence, -fact.confidence))
        for _, members in groupby(ordered, lambda fact: fact.sentence):
            kept: list[_Entry] = []
            for entry in map(_Entry, members):
                if twin := next((other for other in kept if self._same(other, entry)), None):
                    twin.fact.extractors = sorted({*twin.fact.extractors, *entry.fact.extractors})
                else:
                    kept.append(entry)
            merged += [entry.fact for entry in kept]
        return merged
