"""A summary's length and threshold: a domain's, fitted when a selector is trained, or else read from the scores."""

from collections.abc import Mapping, Sequence
from copy import copy
from statistics import fmean, median
from typing import Any

import msgspec
from msgspec.structs import replace

from esr.errors import RecordError
from esr.protocols import Selector
from esr.reading import references
from esr.record import Length, Record
from esr.text.boilerplate import is_article
from esr.text.draft import drafts
from esr.text.rouge import Profile
from esr.text.segment import split_sentences
from esr.text.terms import count_words

from .choose import LENGTHS, BudgetChooser, growth
from .words import WordIndex

_PRICES = (0.15, 0.25, 0.35, 0.45, 0.55)
# The chooser stays under its length, so that length lies above the references'.
_STRETCHES = (1.0, 1.2, 1.4)
# A summary that keeps to a few sentences of its text needs room for them whole.
_WHOLE_STRETCH = 2.5
_MOST_TEXTS = 200
# Without a fitted length: the words allowed for each that the scores expect in a summary, and their bounds.
_ROOM, _FEWEST_WORDS, _MOST_WORDS = 1.3, 44, 88


class DomainLength:
    """The part of a trained selector that tells the chooser what its domain's summaries are like."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._lengths = msgspec.convert(settings.get("lengths", {}), dict[str, Length])

    def length(self, record: Record) -> Length | None:
        return self._lengths.get(record.settings.style)


def expected_length(record: Record) -> Length | None:
    """For an article, more words where there is more to say. Each score must be a fact's expected share."""
    index, shares = WordIndex(record), dict[int, float]()
    if not is_article(record, index.content):
        return None
    for fact in record.facts or []:
        for position in index.of(fact):
            shares[position] = max(shares.get(position, 0.0), fact.score or 0.0)
    words = round(_ROOM * sum(shares.values()) / growth(index.size))
    return replace(LENGTHS["prose"], words=min(_MOST_WORDS, max(_FEWEST_WORDS, words)))


def calibrate(validation: Sequence[Record], selector: Selector) -> dict[str, Any]:
    """For each style, the length and price whose drafts come nearest to the references."""
    fitted = {}
    for style, usual in LENGTHS.items():
        own = [record for record in validation if record.settings.style == style]
        sentences, texts = ([r for r in own if (len(r.sentences or []) > 1) == many] for many in (False, True))
        sentences, texts = _scored(sentences[: 3 * _MOST_TEXTS], selector), _scored(texts[:_MOST_TEXTS], selector)
        if not own:
            continue
        length = usual
        # Among single sentences, a few that were split in two say nothing of an article's length.
        if texts and 4 * len(texts) >= len(sentences) and style == "prose":
            typical = median(count_words(references(r)[0]) / growth(WordIndex(r).size) for r in texts)
            count = max(1, round(median(len(split_sentences(references(r)[0])) for r in texts)))
            lengths = [replace(usual, words=max(1, round(typical * stretch))) for stretch in _STRETCHES]
            length = _best(texts, [*lengths, replace(usual, words=round(typical * _WHOLE_STRETCH), sentences=count)])
        fitted[style] = msgspec.to_builtins(_best(sentences or texts, [replace(length, price=p) for p in _PRICES]))
    return fitted


def _scored(records: list[Record], selector: Selector) -> list[Record]:
    scored = [replace(record, facts=[copy(fact) for fact in record.facts or []]) for record in records]
    for record, scores in zip(scored, selector.score(scored)):
        for fact, score in zip(record.facts or [], scores):
            fact.score, fact.pin, fact.drop = score, False, False
    return scored


def _best(records: list[Record], lengths: list[Length]) -> Length:
    return max(lengths, key=lambda length: fmean(_quality(replace(record, length=length)) for record in records))


def _quality(record: Record) -> float:
    try:
        chosen = BudgetChooser().choose(record)
    except RecordError:
        return 0.0
    summary = Profile(" ".join(d.text for d in drafts(record, (f for f in record.facts or [] if f.id in chosen))))
    return max(summary.mean_f1(Profile(reference)) for reference in references(record))
