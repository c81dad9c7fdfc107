"""Finding the source sentences behind a claim, and the source word behind each of its words."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from esr.protocols import Claim
from esr.record import Fact, Part, Problem, Record, Span
from esr.text.lexicon import FUNCTION_WORDS
from esr.text.terms import WORD, Number, fold, numbers

from .paraphrase import is_form_of_name, lemma, synonyms

_MOST_SENTENCES = 3
_OWN_SHARE = 0.4
# Models write UNK for a word that they lack, which claims nothing.
_EMPTY_WORDS = FUNCTION_WORDS | {"unk"}


class Word(NamedTuple):
    text: str
    folded: str
    lemma: str
    start: int
    end: int

    @property
    def content(self) -> bool:
        return self.folded not in _EMPTY_WORDS or (self.text.isupper() and self.folded in ("us", "it", "who"))


def read_words(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    matches = WORD.finditer(text, start, len(text) if end is None else end)
    return [Word(m[0], folded := fold(m[0]), lemma(folded), m.start(), m.end()) for m in matches]


class SourceText:
    """A record's text, indexed once for all claims about it."""

    def __init__(self, record: Record) -> None:
        self.record, self.text = record, record.text
        self.sentences = [read_words(record.text, *span) for span in record.sentences or []]
        self.words = [word for sentence in self.sentences for word in sentence]
        self.folded = {word.folded for word in self.words}
        self._lemmas = [{word.lemma for word in sentence} for sentence in self.sentences]
        self.frequency = Counter(item for lemmas in self._lemmas for item in lemmas)
        self.facts: dict[int, list[Fact]] = defaultdict(list)
        for fact in record.facts or []:
            self.facts[fact.sentence].append(fact)

    @cached_property
    def numbers(self) -> list[Number]:
        return list(numbers(self.text))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where in `words` each lemma stands."""
        places = defaultdict(list)
        for position, word in enumerate(self.words):
            places[word.lemma].append(position)
        return dict(places)

    @cached_property
    def proper_names(self) -> set[str]:
        """The lemmas that the text writes with a capital letter only."""
        return {word.lemma for word in self.words} - {word.lemma for word in self.words if not word.text[0].isupper()}

    @cached_property
    def bigrams(self) -> list[set[tuple[str, str]]]:
        return [set(pairwise(word.lemma for word in sentence)) for sentence in self.sentences]

    def words_in(self, spans: Iterable[Span]) -> list[Word]:
        def at(offset: int) -> int:
            return bisect_left(self.words, offset, key=lambda word: word.start)

        return [word for start, end in spans for word in self.words[at(start) : at(end)]]

    def nearest_sentences(self, claim: Sequence[Word], without: int | None = None) -> list[int]:
        """The few sentences that cover the claim best, the best first. Rare words and word order count most."""
        missing = {word.lemma for word in claim if word.content} or {word.lemma for word in claim}
        weight = {
            item: 1 + math.log(len(self.sentences) / self.frequency[item]) / 3
            for item in missing
            if self.frequency[item]
        }
        pairs = set(pairwise(word.lemma for word in claim))
        chosen: list[int] = []

        def cover(number: int) -> float:
            shared = sum(weight[item] for item in sorted(missing & self._lemmas[number]))
            return 0 if not shared or number == without else shared + 0.5 * len(pairs & self.bigrams[number])

        while self.sentences and len(chosen) < _MOST_SENTENCES:
            best = max(range(len(self.sentences)), key=cover)
            if not cover(best):
                break
            chosen.append(best)
            missing -= self._lemmas[best]
            pairs -= self.bigrams[best]
        return chosen

    def premise(self, sentences: Sequence[int], with_context: bool = True) -> str:
        """Those sentences, and the one before the best of them, which may say who a pronoun is."""
        numbers = {*sentences, max(0, sentences[0] - with_context)}
        return " ".join(map(self.record.sentence_text, sorted(numbers)))


class Comparison:
    """A claim beside its evidence. `links` maps a position in `words` to one in `evidence`."""

    def __init__(self, claim: Claim, source: SourceText) -> None:
        self.text, self.source, self.words = claim.sentence, source, read_words(claim.sentence)
        self.given = [fact for fact in claim.record.facts or [] if fact.id in claim.facts] if claim.facts else []
        self.sentences = sorted({fact.sentence for fact in self.given}) or source.nearest_sentences(self.words)
        self.facts = [fact for number in self.sentences for fact in source.facts[number]]
        own = [word for number in self.sentences for word in source.sentences[number]]
        # Antecedents and speakers can stand in other sentences.
        borrowed = source.words_in(sorted({span for fact in self.facts for part in fact.parts for span in part.spans}))
        self.evidence = own + sorted(set(borrowed) - set(own), key=lambda word: word.start)
        self.links = self._align()
        self.used: dict[int, int] = {
            self.evidence[theirs].start: ours for ours, theirs in sorted(self.links.items(), reverse=True)
        }
        self.folded = {word.folded for word in self.words}

    def _align(self) -> dict[int, int]:
        places = defaultdict(list)
        for position, word in enumerate(self.evidence):
            places[word.lemma].append(position)
        lengths: dict[tuple[int, int], int] = {}
        for i in reversed(range(len(self.words))):
            for j in places.get(self.words[i].lemma, ()):
                lengths[i, j] = 1 + lengths.get((i + 1, j + 1), 0)
        links: dict[int, int] = {}
        for (i, j), length in sorted(lengths.items(), key=lambda item: (-item[1], item[0][1])):
            run = [k for k in range(length) if i + k not in links]
            if len(run) > 1 and any(self.words[i + k].content for k in run):
                links |= {i + k: j + k for k in run}
        for i, word in enumerate(self.words):
            if (
                i not in links
                and word.content
                and (options := places.get(word.lemma) or self._paraphrased(word, links))
            ):
                neighbour = min(links, key=lambda k: abs(k - i), default=None)
                expected = 0 if neighbour is None else links[neighbour] + i - neighbour
                links[i] = min(options, key=lambda j: (j in links.values(), abs(j - expected)))
        return links

    def _paraphrased(self, word: Word, links: dict[int, int]) -> list[int]:
        same = synonyms(word.lemma)
        return [
            j
            for j, other in enumerate(self.evidence)
            if other.lemma in same or (other.text[0].isupper() and is_form_of_name(word.folded, other.folded))
        ]

    def leans_on(self, offset: int) -> bool:
        """Whether the claim has enough from the sentence at `offset` to be a statement of it, not a borrowed word."""
        taken = [word.start for i, own in enumerate(self.words) if own.content and (word := self.linked(i))]
        spans = (self.source.record.sentence_span(number) for number in self.sentences)
        start, end = next(((a, b) for a, b in spans if a <= offset < b), (0, 0))
        return sum(start <= place < end for place in taken) >= min(4, _OWN_SHARE * len(taken))

    def content_of(self, part: Part) -> list[Word]:
        """The content words of a part of a source fact."""
        return [word for word in self.source.words_in(part.spans) if word.content]

    def holders(self) -> list[int]:
        """The ids of few source facts that between them hold the words that the claim took."""
        if self.given:
            return [fact.id for fact in self.given]
        holds = {fact.id: {word.start for part in fact.parts for word in self.content_of(part)} for fact in self.facts}
        missing, chosen = set(self.used), []
        while useful := [id for id, held in holds.items() if held & missing]:
            best = max(useful, key=lambda id: len(holds[id] & missing) - len(holds[id] - self.used.keys()) / 5)
            chosen.append(best)
            missing -= holds[best]
        return sorted(chosen)

    def says(self, word: Word) -> bool:
        """Whether the claim took this very word from the source."""
        return word.start in self.used

    def linked(self, position: int) -> Word | None:
        return self.evidence[self.links[position]] if position in self.links else None

    def problem(self, kind: str, message: str, first: int | None = None, last: int | None = None) -> Problem:
        """A problem at the claim's words `first` to `last`, or with all of it."""
        span = (
            (0, len(self.text))
            if first is None
            else (self.words[first].start, self.words[first if last is None else last].end)
        )
        return Problem(kind, span, message)
