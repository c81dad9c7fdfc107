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
_NAME_PARTICLES = word_set("al bin da das de del della den der di do dos du el la las le los ten ter van von y")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_ADDRESS = re.compile(r"[@/\\_]|\w\.\w")
_STRETCHED = re.compile(r"(..?)\1{2,}")  # As in "nooo" and "hahaha".
_SAMPLE = 600
_FEWEST_BYTES = 24
# By how much another language's log-probability must pass that of English: in all, and for each byte.
_LEAD, _LEAD_PER_BYTE = 40.0, 1.0


def is_foreign(text: str) -> bool:
    starts = range(0, len(text), max(_SAMPLE, len(text) // 8))
    sample = " ".join(text[start : start + _SAMPLE] for start in starts).replace("’", "'")
    words = _STRETCHED.sub(r"\1", " ".join(word for word in sample.split() if not _is_name(word)).lower()).split()
    letters = _WORD.findall(" ".join(words))
    if 20 * sum(word in _TELLING for word in letters) >= len(letters):  # Most texts end here, and load no model.
        return False
    own = "".join(word for word in letters if word not in _NAME_PARTICLES)
    if len(own.encode()) < _FEWEST_BYTES or 3 * len(own) < len("".join(_WORD.findall(sample))):
        return False
    if 2 * sum(map(str.isascii, own)) < len(own):  # Another script, or one that was decoded as Windows-1252.
        return True
    prose = " ".join(words[:: len(words) // 100 + 1]).encode()[:_SAMPLE]
    scores = dict(_identifier().rank(prose))
    return bool(max(scores.values()) - scores["en"] > max(_LEAD, _LEAD_PER_BYTE * len(prose)))


def _is_name(word: str) -> bool:
    """Names, codes and addresses say nothing about the language around them."""
    if word.isascii() and (_ADDRESS.search(word) or not word.strip("\"'(),.:;!?").replace("'", "").isalpha()):
        return True
    return len(word) < 30 and word != word.lower() and not word.isupper()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
