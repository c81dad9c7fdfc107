"""Ways to make a supported sentence wrong, as summarizers do. They give the entailment model its negative examples.

A sentence is a list of tokens. Each corruption gives a changed list, or None where it does not apply.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise
from typing import TypeAlias

from esr.text.lexicon import AUXILIARIES, FUNCTION_WORDS, MONTHS, PREPOSITIONS, WEEKDAYS, word_set

from .paraphrase import lemma, opposites, synonyms

Tokens: TypeAlias = list[str]

_JOINTS = PREPOSITIONS | AUXILIARIES | word_set("the a and who that , said says")
_OTHER_PERSON = {"he": "she", "she": "he", "his": "her", "her": "his", "him": "her", "they": "he", "their": "his"}
_CONTRASTS = [
    group.split()
    for group in ("before after until during", "to from", "for against", "with without", "will may", "since until")
]


def _is_content(token: str) -> bool:
    return token.isalpha() and token.lower() not in FUNCTION_WORDS


def _names(tokens: Tokens) -> list[slice]:
    def is_name(position: int) -> bool:
        word = tokens[position]
        return _is_content(word) and word[0].isupper() and word.lower() not in WEEKDAYS | MONTHS

    found = (list(run) for named, run in groupby(range(len(tokens)), is_name) if named)
    return [slice(run[0], run[-1] + 1) for run in found if run != [0]]


def _with(tokens: Tokens, place: slice, new: Tokens) -> Tokens:
    return [*tokens[: place.start], *new, *tokens[place.stop :]]


class Corpus:
    """Sentences of other texts, from which invented words come that still fit their neighbours."""

    def __init__(self, sentences: Iterable[Tokens]) -> None:
        self.between: dict[tuple[str, str], list[Tokens]] = defaultdict(list)
        self.endings: list[Tokens] = []
        for tokens in sentences:
            for start in range(1, len(tokens) - 1):
                for end in range(start + 1, min(start + 4, len(tokens))):
                    if any(map(_is_content, tokens[start:end])):
                        self.between[tokens[start - 1], tokens[end]].append(tokens[start:end])
                if tokens[start] in PREPOSITIONS - {"of"} and 3 <= len(tokens) - start <= 7:
                    self.endings.append(tokens[start:])


class Corrupter:
    """`source` holds the sentences of the text that supports the claims."""

    def __init__(self, source: list[Tokens], corpus: Corpus, rng: random.Random) -> None:
        self._source, self._corpus, self._rng = source, corpus, rng
        self._known_names = [sentence[place] for sentence in source for place in _names(sentence)]
        self._ways: dict[Callable[[Tokens], Tokens | None], int] = {
            self._splice: 8,
            self._invent: 7,
            self._other_name: 4,
            self._extend: 2,
            self._swap_names: 2,
            self._other_word: 3,
            self._other_number: 2,
            self._cut: 2,
            self._reverse: 2,
            self._negate: 1,
        }

    def __call__(self, claim: Tokens) -> Tokens | None:
        ways = self._rng.choices(list(self._ways), list(self._ways.values()), k=5)
        return next((changed for way in ways if (changed := way(claim)) and changed != claim), None)

    def _splice(self, claim: Tokens) -> Tokens | None:
        """The start of one sentence and the end of another, joined at a word that both have."""
        own = set(filter(_is_content, claim))
        others = [s for s in self._source if len(own.intersection(s)) < 0.4 * len(own)]
        first, second = self._rng.sample([claim, self._rng.choice(others)], 2) if others else ([], [])
        joints = [
            (i, j)
            for i, word in enumerate(first[:20])
            for j, other in enumerate(second[:-4])
            if i > 1 and len(second) - j < 22 and word in _JOINTS
            if word == other or (word in AUXILIARIES and (other in AUXILIARIES or other.endswith("ed")))
        ]
        if not joints:
            return None
        i, j = self._rng.choice(joints)
        return [*first[:i], *second[j:]] if any(map(_is_content, first[:i])) else None

    def _invent(self, claim: Tokens) -> Tokens | None:
        for _ in range(6):
            start = self._rng.randrange(1, len(claim) - 1)
            end = min(len(claim) - 1, start + self._rng.choice((0, 1, 1, 1, 2, 3)))
            if fillers := self._corpus.between.get((claim[start - 1], claim[end])):
                filler = self._rng.choice(fillers)
                said = {same for word in claim for same in synonyms(lemma(word.lower()))}
                if said.isdisjoint(lemma(word.lower()) for word in filter(_is_content, filler)):
                    return _with(claim, slice(start, end), filler)
        return None

    def _extend(self, claim: Tokens) -> Tokens | None:
        endings = self._corpus.endings
        return [*claim[: len(claim) - (claim[-1] == ".")], *self._rng.choice(endings)] if endings else None

    def _other_name(self, claim: Tokens) -> Tokens | None:
        places, others = _names(claim), [name for name in self._known_names if set(name).isdisjoint(claim)]
        return _with(claim, self._rng.choice(places), self._rng.choice(others)) if places and others else None

    def _swap_names(self, claim: Tokens) -> Tokens | None:
        if len(places := _names(claim)) < 2:
            return None
        first, second = sorted(self._rng.sample(places, 2), key=lambda place: place.start)
        if {"and", "or", ","}.issuperset(claim[first.stop : second.start]):
            return None
        return _with(_with(claim, second, claim[first]), first, claim[second])

    def _replace(self, claim: Tokens, options: Callable[[int], Iterable[str]]) -> Tokens | None:
        changes = {i: sorted(new) for i in range(len(claim)) if (new := {*options(i)} - {*claim})}
        if not changes:
            return None
        position = self._rng.choice(list(changes))
        return _with(claim, slice(position, position + 1), [self._rng.choice(changes[position])])

    def _other_word(self, claim: Tokens) -> Tokens | None:
        """A word that the source has, after the same word, but elsewhere."""
        following: dict[str, Tokens] = defaultdict(list)
        for sentence in self._source:
            for word, after in pairwise(sentence):
                following[word] += [after] * (_is_content(after) and after.islower())
        return self._replace(claim, lambda i: following[claim[i - 1]] if i and _is_content(claim[i]) else ())

    def _other_number(self, claim: Tokens) -> Tokens | None:
        figures = [word for sentence in self._source for word in sentence if word.isdigit()]
        days = [day.title() for day in WEEKDAYS]
        return self._replace(claim, lambda i: figures if claim[i].isdigit() else days if claim[i] in days else ())

    def _cut(self, claim: Tokens) -> Tokens | None:
        """A stretch out of the middle, from one clause into the next."""
        joints = [i for i, word in enumerate(claim[:-3]) if i > 1 and word in AUXILIARIES | PREPOSITIONS]
        spans = [
            slice(i, j)
            for i in joints
            for j in joints
            if j - i > 5 and claim[i] in AUXILIARIES and "," not in (claim[i - 1], claim[j - 1])
        ]
        return _with(claim, self._rng.choice(spans), []) if spans else None

    def _reverse(self, claim: Tokens) -> Tokens | None:
        vocabulary = {word for sentence in self._source for word in sentence}

        def contraries(position: int) -> Iterable[str]:
            word = claim[position].lower()
            yield from (other for group in _CONTRASTS if word in group and word != "to" for other in group)
            yield from [_OTHER_PERSON[word]] if word in _OTHER_PERSON else []
            if opposed := opposites(lemma(word)):
                yield from (other for other in vocabulary if lemma(other.lower()) in opposed)

        return self._replace(claim, contraries)

    def _negate(self, claim: Tokens) -> Tokens | None:
        if "not" in claim:
            return [word for word in claim if word != "not"]
        places = [i + 1 for i, word in enumerate(claim) if word in AUXILIARIES - {"be", "been", "being"}]
        return _with(claim, slice(place := self._rng.choice(places), place), ["not"]) if places else None
