"""Training claims for the entailment model: supported sentences of a text, and wrong ones made from them."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from esr.reading import references
from esr.record import Record
from esr.text.draft import drafts
from esr.text.segment import split_sentences

from .alignment import SourceText, Word, read_words
from .corruptions import Corpus, Corrupter
from .entailment import tokens
from .paraphrase import synonyms

# A reference sentence counts as supported if its premise lacks at most the first share of its content words, and
# as unsupported from the second on. In between nobody knows.
_FEW_NEW, _MANY_NEW = 0.25, 0.5
_DRAFTS = 3
_SHORTEST = 5
_WITHOUT_EVIDENCE = 0.2


class Labelled(NamedTuple):
    premise: str
    claim: str
    supported: bool


def reference_sentences(record: Record) -> list[str]:
    lines = (line for reference in references(record)[:1] for line in reference.splitlines())
    return [line[start:end] for line in lines for start, end in split_sentences(line)]


def labelled_claims(record: Record, corpus: Corpus, rng: random.Random) -> Iterator[Labelled]:
    """Each claim gets the premise that the check would find for it."""
    source, count = SourceText(record), len(record.sentences or [])
    corrupt = Corrupter([tokens(record.sentence_text(number)) for number in range(count)], corpus, rng)
    facts = [fact for fact in record.facts or [] if fact.subject.text and fact.quotes_its_verb]
    drafted = [drafts(record, [fact])[0].text for fact in rng.sample(facts, min(len(facts), _DRAFTS, count // 3))]
    for claim in (*reference_sentences(record), *drafted):
        own = read_words(claim)
        if len(own) < _SHORTEST or not (found := source.nearest_sentences(own)):
            continue
        premise = source.premise(found)
        new = _lacking(own, premise)
        invents = any(w.start and not w.text.islower() and w.lemma not in source.frequency for w in new)
        share = len(new) / max(1, sum(word.content for word in own))
        if claim not in drafted and (invents or share > _FEW_NEW):
            if count > 1 and (invents or share >= _MANY_NEW):
                yield Labelled(premise, claim, False)
            elif not invents and share < _MANY_NEW and count == 1:  # A headline says its lead in other words.
                yield from _with_corruption(claim, premise, source, corrupt)
            continue
        yield from _with_corruption(claim, premise, source, corrupt)
        if rng.random() < _WITHOUT_EVIDENCE and (others := source.nearest_sentences(own, without=found[0])):
            weaker = source.premise([number for number in others if number != found[0] + 1] or others)
            if len(_lacking(own, weaker)) >= len(new) + 2:
                yield Labelled(weaker, claim, False)


def _with_corruption(claim: str, premise: str, source: SourceText, corrupt: Corrupter) -> Iterator[Labelled]:
    yield Labelled(premise, claim, True)
    if wrong := corrupt(tokens(claim)):
        changed = " ".join(wrong)
        if found := source.nearest_sentences(read_words(changed)):
            yield Labelled(source.premise(found), changed, False)


def _lacking(claim: list[Word], premise: str) -> list[Word]:
    stated = {word.lemma for word in read_words(premise)}
    return [word for word in claim if word.content and stated.isdisjoint(synonyms(word.lemma))]
