"""Names, dates and pronouns that the source lacks, and words turned into their opposites."""

from collections.abc import Iterator
from itertools import pairwise

from esr.record import Problem
from esr.text.lexicon import LIMITERS, MONTHS, WEEKDAYS, word_set

from .alignment import Comparison, Word
from .negation import is_against
from .paraphrase import is_form_of_name, opposites, synonyms

_GENDERED = (word_set("he him his himself"), word_set("she her hers herself"))
_NAME_REACH = 4
_TIME_WORDS = {"before": "before", "after": "after", "since": "after", "until": "until", "till": "until"}
_TIME_REACH = 4
_COMMON_OPENERS = word_set("police yes one") | LIMITERS


def _is_title_case(comparison: Comparison) -> bool:
    content = [word for word in comparison.words if word.content and word.text.isalpha()]
    return len(content) > 3 and all(word.text[0].isupper() for word in content)


def _is_name(comparison: Comparison, position: int) -> bool:
    """Whether a word's capital letter marks a name. At the start of a sentence the next word has to tell."""
    word, following = comparison.words[position], comparison.words[position + 1 : position + 2]
    if not word.content or word.text.islower() or not word.text[0].isalpha() or word.folded in _COMMON_OPENERS:
        return False
    if position or word.text[1:2].isupper():
        return True
    common = word.folded.endswith(("s", "ing", "ed", "ly")) or len(synonyms(word.lemma)) > 1
    return not common or any(w.text[0].isupper() for w in following)


def is_known_name(comparison: Comparison, word: Word) -> bool:
    source = comparison.source
    if word.folded in source.folded or word.lemma in source.frequency:
        return True
    capitalized = [other for other in source.words if other.text[0].isupper()] or source.words
    if word.text.isupper() and 1 < len(word.folded) < 7:  # "GM", "CEO"
        return word.folded in "".join(
            w.folded[0] if w.content else "" for w in comparison.evidence
        ) or word.folded in "".join(w.folded[0] for w in capitalized if w.content)
    return any(is_form_of_name(word.folded, other.folded) for other in capitalized)


def names(comparison: Comparison) -> Iterator[Problem]:
    if _is_title_case(comparison):
        return
    words, places = comparison.words, comparison.source.places
    named = [i for i in range(len(words)) if _is_name(comparison, i) and words[i].folded not in WEEKDAYS | MONTHS]
    for i in named:
        if i not in comparison.links and not is_known_name(comparison, words[i]):
            yield comparison.problem("name", f"The source does not mention “{words[i].text}”.", i)
    for i, j in pairwise(named):
        first, second = (places.get(words[k].lemma, []) for k in (i, j))
        joined = comparison.text[words[i].end : words[j].start] == " "
        apart = bool(first and second) and not any(abs(a - b) <= _NAME_REACH for a in first for b in second)
        if joined and apart and _both_parts_of_names(comparison, first, second):
            yield comparison.problem("name", f"The source has no “{words[i].text} {words[j].text}”.", i, j)


def _both_parts_of_names(comparison: Comparison, first: list[int], second: list[int]) -> bool:
    """Whether the first word always leads another name, and the second follows one: Ann Lee and Bo Chan."""
    words = comparison.source.words

    def capital(position: int) -> bool:
        return 0 <= position < len(words) and words[position].text.istitle() and words[position].content

    return all(capital(p + 1) and not capital(p - 1) for p in first) and any(capital(p - 1) for p in second)


def dates(comparison: Comparison) -> Iterator[Problem]:
    stated = {word.folded[:3] for word in comparison.evidence}
    for i, word in enumerate(comparison.words):
        is_date = word.folded in WEEKDAYS | MONTHS and (
            word.folded not in ("may", "march") or (i and word.text[0].isupper())
        )
        if is_date and word.folded[:3] not in stated:
            yield comparison.problem("date", f"The source does not date this to {word.text}.", i)


def pronouns(comparison: Comparison) -> Iterator[Problem]:
    for ours, other in (_GENDERED, _GENDERED[::-1]):
        if ours.isdisjoint(comparison.source.folded) and not other.isdisjoint(comparison.source.folded):
            for i, word in enumerate(comparison.words):
                if word.folded in ours:
                    yield comparison.problem("name", f"The source calls nobody “{word.text}”.", i)


def reversals(comparison: Comparison) -> Iterator[Problem]:
    """A word that the evidence lacks, where it has the opposite and the claim does not."""
    stated, own = {word.lemma for word in comparison.evidence}, {word.lemma for word in comparison.words}
    for i, word in enumerate(comparison.words):
        if word.folded in ("up", "down", "back", "top") or not stated.isdisjoint(synonyms(word.lemma)):
            continue
        for other in comparison.evidence:
            if other.lemma in opposites(word.lemma) - own and other.folded not in (
                "up",
                "down",
                "back",
                "last",
                "first",
            ):
                yield comparison.problem("reversal", f"The source says “{other.text}”, not “{word.text}”.", i)
                break


def times(comparison: Comparison) -> Iterator[Problem]:
    """ "Until May" for "before May": the same time or event, under another word than the source's."""
    for i, word in enumerate(comparison.words):
        taken = next((comparison.links[k] for k in range(i + 1, i + 3) if k in comparison.links), None)
        if word.folded not in _TIME_WORDS or i in comparison.links or taken is None:
            continue
        lead = comparison.evidence[max(0, taken - _TIME_REACH) : taken]
        stated = [other for other in lead if other.folded in _TIME_WORDS]
        same = any(_TIME_WORDS[other.folded] == _TIME_WORDS[word.folded] for other in stated)
        if stated and not same and not any(map(is_against, (*comparison.words, *comparison.evidence))):
            yield comparison.problem("date", f"The source says “{stated[-1].text}”, not “{word.text}”.", i)
