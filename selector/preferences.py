"""What moves a fact's score besides the selector: the user's focus, other documents, a fact's kind and place."""

import math
import re
from collections.abc import Sequence

from esr.progress import log
from esr.record import Fact, Record
from esr.text.terms import content_stems

_ECHO = 0.5
_LEAD = 0.3
_OFF_TOPIC = 0.15
_IN_SENTENCE = 0.3
_PREAMBLE_WEIGHT = 0.3
_PREAMBLE = re.compile(
    r"I (?:just |have |'ve |am |'m |was )*(?:talk|spoke|phon|rang|call|chat|look|check|(?:went|gone) (?:through|over)"
    r"|writing|wonder|attach|follow)",
    re.IGNORECASE,
)


def is_preamble(fact: Fact) -> bool:
    """How a writer came to know or to write is not what they have to say."""
    return _PREAMBLE.match(fact.statement) is not None


def preferred_scores(record: Record, facts: Sequence[Fact]) -> dict[int, float]:
    """Each fact's score from 0 to 1, by its id. What several documents state matters more."""
    scores = {}
    for fact in facts:
        weight = (1 + _ECHO * len(fact.echoes)) * (_PREAMBLE_WEIGHT if is_preamble(fact) else 1)
        scores[fact.id] = min(1.0, max(0.0, fact.score or 0.0) * weight)
    return _focused(record, facts, scores) if record.settings.focus else scores


def front_loaded(scores: dict[int, float], facts: Sequence[Fact], content: Sequence[int]) -> dict[int, float]:
    """The scores with a bonus for the opening sentences, which introduce what later ones presume."""
    weights = {number: 1 + _LEAD / place for place, number in enumerate(content, 1)}
    return {fact.id: min(1.0, scores[fact.id] * weights.get(fact.sentence, 1)) for fact in facts}


def _focused(record: Record, facts: Sequence[Fact], scores: dict[int, float]) -> dict[int, float]:
    topic = content_stems(record.settings.focus or "")
    sentences = [content_stems(record.text[start:end]) & topic for start, end in record.sentences or []]
    # A word of the topic that half the text uses says little about where to look.
    weights = {stem: 1 / math.sqrt(count) for stem in topic if (count := sum(stem in own for own in sentences))}
    if not weights:
        log.warning("Record %s: no word of the focus is in the text, so it changes nothing.", record.id)
        return scores

    def score(fact: Fact) -> float:
        own = content_stems(fact.statement)
        match = sum(weights[stem] * (1 if stem in own else _IN_SENTENCE) for stem in sorted(sentences[fact.sentence]))
        on_topic = match / sum(weights.values()) * math.sqrt((scores[fact.id] + 0.01) / 1.01)
        return _OFF_TOPIC * scores[fact.id] + (1 - _OFF_TOPIC) * on_topic

    return {fact.id: score(fact) for fact in facts}
