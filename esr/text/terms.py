"""The words, stems, numbers and names of a string."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from esr.record import Span
from esr.text.lexicon import FUNCTION_WORDS

# A word hyphenated at the end of a line. The listed first halves keep their hyphen anywhere.
BROKEN_WORD = (
    r"\b(?!(?i:well|self|long|short|high|low|non|ex|co|anti|half|full|part|so|year|one|two|three)-)"
    r"[A-Za-z][a-z]{1,14}-\r?\n[ \t]*[a-z]{2,}"
)
WORD = re.compile(
    rf"{BROKEN_WORD}|"
    r"\d+(?:[.,]\d+)*|(?:[^\W\d_]\.){2,}|[^\W\d_]+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b|[^\W\d_]+",
    re.IGNORECASE,
)
# What a chat's export leaves of an attachment.
CHAT_TAG = re.compile(r"<(?:file_\w+|photo|video|gif|link|emoticon\w*|Media omitted)>")

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_SPELLED = {
    **{word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
    "dozen": 12,
}
_SCALES = {
    "hundred": 1e2,
    "thousand": 1e3,
    "k": 1e3,
    **dict.fromkeys(["million", "mln", "mn", "m"], 1e6),
    **dict.fromkeys(["billion", "bln", "bn", "b"], 1e9),
    **dict.fromkeys(["trillion", "trln", "tn"], 1e12),
}
_NUMBER = re.compile(
    rf"(?:(?P<digits>\d+(?:,\d{{3}})*(?:\.\d+)?)|\b(?P<word>{'|'.join(_SPELLED)})\b"
    rf"(?:(?<=ty)[- ](?P<unit>{'|'.join(_UNITS.split()[1:10])})\b)?)"
    rf"(?:[- ]?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.IGNORECASE,
)


class Number(NamedTuple):
    value: float
    span: Span


def unwrap(text: str) -> str:
    """The text on one line, with words that a line break divided made whole."""
    joined = re.sub(BROKEN_WORD, lambda match: re.sub(r"-\s+", "", match[0]), text)
    return " ".join(re.sub(r"(?<=\w-)\r?\n[ \t]*(?=\w)", "", joined).split())


def is_shouted(text: str) -> bool:
    """Whether a sentence is in capitals throughout. Models read it better in lower case."""
    return text.isupper() and len(text.split()) > 3


def fold(word: str) -> str:
    """A word in lower case, with plain apostrophes and without the stops of an abbreviation."""
    word = (unwrap(word) if "\n" in word else word).lower().replace("’", "'")
    return word.replace(".", "") if word.endswith(".") else word


def words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    stemmed: str = Stemmer.Stemmer("porter", 0).stemWord(word) if len(word) > 3 else word
    return stemmed


def content_stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}


def count_words(text: str) -> int:
    """Words as `--words` counts them: what white space separates."""
    return len(text.split())


def numbers(text: str) -> Iterator[Number]:
    """The numbers by value, so that "five million", "5 mln" and "5,000,000" are the same."""
    for match in _NUMBER.finditer(text):
        digits, word, unit, scale = ((group or "").casefold() for group in match.groups())
        value = float(digits.replace(",", "")) if digits else _SPELLED.get(word, 0) + _SPELLED.get(unit, 0)
        yield Number(round(value * _SCALES.get(scale, 1), 6), match.span())


def names(text: str) -> set[str]:
    """The capitalized words that are not function words, folded."""
    return {
        fold(word)
        for word in WORD.findall(text)
        if word[0].isupper() and (fold(word) not in FUNCTION_WORDS or (word.isupper() and len(word) > 1))
    }


def has_phrase(text: str, phrase: str) -> bool:
    """Whether `text` has the phrase's words in a row, whatever their case and inflection."""
    wanted, found = (" ".join(stem(word) for word in words(string)) for string in (phrase, text))
    return f" {wanted} " in f" {found} " if wanted else phrase in text
