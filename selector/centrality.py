"""In a long text, or in several, what the whole keeps coming back to. The selector sees too little of it to know."""

import math
import re
from collections import Counter
from statistics import fmean

from esr.record import Fact, Record
from esr.text.rouge import tokens

from .words import WordIndex

ARTICLE_SIZE = 1500
# The words of a person's summary of such a text.
_SUMMARY_WORDS = 250
_SHARPNESS = 3
_SUMS_UP = re.compile(
    r"(?:in (?:conclusion|summary|sum|short)|to (?:sum up|summarize|conclude)|overall,|we (?:conclude|recommend|found)"
    r"|(?:the|our) (?:main|key|central|most important) (?:finding|conclusion|result|point|recommendation))",
    re.IGNORECASE,
)


def sums_up(index: WordIndex, sentence: range) -> bool:
    return _SUMS_UP.match(index.text(sentence[:8])) is not None


def breadth(record: Record, index: WordIndex) -> float:
    """0 for an article, rising to 1 for a text twice as long or for several documents."""
    several = len(record.documents or []) > 1
    return 1.0 if several else min(1.0, max(0.0, index.size / ARTICLE_SIZE - 1))


def centred(scores: dict[int, float], facts: list[Fact], index: WordIndex, weight: float) -> dict[int, float]:
    """The scores, moved by `weight` towards the chance that a sample of the text's words would hold a fact's."""
    counts = Counter(token for sentence in index.content.values() for token in tokens(index.text(sentence)))
    rate = _SUMMARY_WORDS / max(1, counts.total())

    def chance(fact: Fact) -> float:
        if sums_up(index, index.content.get(fact.sentence, range(0))):
            return 1.0
        return fmean([1 - math.exp(-rate * counts[token]) for token in tokens(fact.statement)] or [0.0])

    return {f.id: scores[f.id] ** (1 - weight / 2) * chance(f) ** (_SHARPNESS * weight) for f in facts}
