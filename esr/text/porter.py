"""Porter's stemmer with the departures of NLTK's, which rouge-score uses. Importing NLTK takes a second."""

import re
from functools import lru_cache


def _table(rules: str) -> dict[str, str]:
    return {old: new for old, _, new in (rule.partition(">") for rule in rules.split())}


_IRREGULAR = _table(
    "skies>sky dying>die lying>lie tying>tie news>news innings>inning inning>inning outings>outing outing>outing "
    "cannings>canning canning>canning howe>howe proceed>proceed exceed>exceed succeed>succeed"
)
_DOUBLE = _table(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous ization>ize "
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble fulli>ful"
)
_DERIVED = _table("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_LAST = _table("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")


def _shape(word: str) -> str:
    """A `v` for each vowel and a `c` for each consonant. After a consonant, y is a vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    shape = _shape(word)
    return shape == "vc" or (shape.count("vc") == 1 and shape.endswith("cvc") and word[-1] not in "wxy")


def _replaced(word: str, rules: dict[str, str], least: int) -> str:
    """Apply the first rule whose ending fits, if what stands before it has the `least` measure."""
    ending = next(filter(word.endswith, rules), None)
    return word[: -len(ending)] + rules[ending] if ending and _measure(word[: -len(ending)]) >= least else word


def _uninflected(word: str) -> str:
    word = word[:-1] if word[1:] == "ies" else re.sub(r"(?<=ss)es$|(?<=i)es$|(?<!s)s$", "", word)
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return _replaced(word, {"eed": "ee"}, 1)
    if (root := re.sub("(ed|ing)$", "", word)) == word or "v" not in _shape(root):
        return word
    if root[-2:-1] == root[-1] and _shape(root).endswith("c"):
        return root if root[-1] in "lsz" else root[:-1]
    return root + "e" if root.endswith(("at", "bl", "iz")) or _is_short(root) else root


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """The stem of a word in lower case. As in ROUGE, words of up to three letters stay whole."""
    if len(word) <= 3 or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    word = _uninflected(word)
    if len(word) > 2 and word.endswith("y") and _shape(word)[-2] == "c":
        word = word[:-1] + "i"
    word = _replaced(_replaced(word, {"alli": "al"}, 1), _DOUBLE, 1)
    if word.endswith("logi"):
        word = _replaced(word, {"ogi": "og"}, 1)
    word = _replaced(word, _DERIVED, 1)
    word = _replaced(word, {"ion": ""} if word.endswith(("sion", "tion")) else _LAST, 2)
    if word.endswith("e") and not _is_short(word[:-1]):
        word = _replaced(word, {"e": ""}, 1)
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
