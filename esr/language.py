"""Telling text that is plainly not English. In doubt, a text is English."""

import re
from functools import cache
from typing import Any

from esr.text.lexicon import word_set

# Frequent in English, and not in the other languages of the Latin alphabet.
_TELLING = word_set(
    "the and that with this from you your have has were are be been will would should could they their there she "
    "his it its not but what which who when said says about after new just can don't i'm it's"
)
_SAMPLE = 1000
_FEWEST_BYTES = 40
_CLEAR_LEAD = 30.0
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_ADDRESS = re.compile(r"\S*(?:[@/\\_]|\w\.\w)\S*", re.ASCII)


def foreign_language(text: str) -> str | None:
    """The ISO code of the text's language if it is another than English."""
    starts = range(0, len(text), max(_SAMPLE, len(text) // 8))
    sample = " ".join(text[start : start + _SAMPLE] for start in starts).replace("’", "'")
    # Names say nothing about the language around them.
    words = [word.lower() for word in _WORD.findall(sample) if not word.istitle()]
    if 20 * sum(word in _TELLING for word in words) >= len(words):  # Most texts end here, and load no model.
        return None
    plain = " ".join(word for word in sample.split() if not (word.isascii() and _ADDRESS.fullmatch(word[:200])))
    prose = " ".join(word for word in plain.split() if not (word.istitle() and len(word) < 30)).lower()
    if len("".join(_WORD.findall(prose)).encode()) < _FEWEST_BYTES:
        return None
    scores = dict(_identifier().rank(prose))
    best: str = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores["en"] > _CLEAR_LEAD else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
