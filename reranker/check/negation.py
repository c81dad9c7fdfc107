"""A "not" that was lost or added, and words like "former" that cannot go."""

from collections.abc import Iterator, Sequence

from esr.record import Problem
from esr.text.lexicon import DENIALS, NEGATIONS, word_set

from .alignment import Comparison, Word, read_words

_AGAINST = (
    NEGATIONS
    | DENIALS
    | word_set(
        "free against yet absent rules ruled rule unknown unclear unchanged unaffected cleared clears innocent "
        "negative except instead few little wont cant"
    )
)
_NOT_DENYING = word_set("only just least matter")
_INSEPARABLE = word_set(
    "former ex fake false counterfeit bogus mock alleged suspected attempted proposed potential possible non almost"
)
_STAND_INS = word_set(
    "ex former retired alleged allegedly suspected suspect accused may could possible potential "
    "proposal plan plans attempt nearly"
)
_REACH = 5


def negators(words: Sequence[Word]) -> Iterator[int]:
    """The positions of words that negate: not "not only", nor the "No." of a number."""
    for position, word in enumerate(words):
        following = words[position + 1].folded if position + 1 < len(words) else ""
        if (
            word.folded in NEGATIONS
            and following not in _NOT_DENYING
            and not (word.folded == "no" and following[:1].isdigit())
        ):
            yield position


def is_against(word: Word) -> bool:
    return word.folded in _AGAINST


def _target(words: Sequence[Word], position: int, text: str) -> int | None:
    """What a negator applies to: the next content word, before any punctuation."""
    for following in range(position + 1, min(len(words), position + _REACH)):
        if any(mark in text[words[following - 1].end : words[following].start] for mark in ",.;:!?\n"):
            return None
        if (
            words[following].content
            and not words[following].folded.endswith("ly")
            and words[following].folded not in ("yet", "longer", "even", "ever")
        ):
            return following
    return None


def lost(comparison: Comparison) -> Iterator[Problem]:
    evidence, words, text = comparison.evidence, comparison.words, comparison.source.text
    for position in negators(evidence):
        target = _target(evidence, position, text)
        if target is None or comparison.says(evidence[position]) or not comparison.says(evidence[target]):
            continue
        ours = comparison.used[evidence[target].start]
        if comparison.leans_on(evidence[target].start) and not any(
            is_against(word) for word in words[max(0, ours - _REACH) : ours + 3]
        ):
            phrase = text[evidence[position - (evidence[position].folded == "n't")].start : evidence[target].end]
            yield comparison.problem(
                "negation", f"The source says “{' '.join(phrase.split())}”; the negation is lost.", ours
            )


def dropped(comparison: Comparison) -> Iterator[Problem]:
    """Every fact behind our own sentence is negated, and it denies nothing, whatever became of their verbs."""
    relations = [read_words(fact.relation.text) for fact in comparison.given if fact.subject.text]
    if relations and all(list(negators(own)) for own in relations) and not any(map(is_against, comparison.words)):
        yield comparison.problem(
            "negation", f"The source says “{comparison.given[0].relation.text}”; the negation is lost."
        )


def added(comparison: Comparison) -> Iterator[Problem]:
    evidence, words = comparison.evidence, comparison.words
    for position in negators(words):
        target = _target(words, position, comparison.text)
        theirs = comparison.links.get(-1 if target is None else target)
        if theirs is None:
            grounds = evidence
        else:
            holders = [
                f
                for f in comparison.facts
                if any(a <= evidence[theirs].start < b for p in f.triple for a, b in p.spans)
            ]
            frames = comparison.source.words_in(
                span for fact in holders for part in (fact.relation, *fact.qualifiers) for span in part.spans
            )
            grounds = [*evidence[max(0, theirs - _REACH) : theirs + 2], *frames]
        if not any(is_against(word) or (theirs is None and word.folded.startswith("un")) for word in grounds):
            yield comparison.problem("negation", "The source does not negate this.", position, target)


def limiters(comparison: Comparison) -> Iterator[Problem]:
    """ "The former minister" is not "the minister"."""
    evidence = comparison.evidence
    if not _STAND_INS.isdisjoint(comparison.folded):
        return
    for position, word in enumerate(evidence[:-1]):
        if word.folded not in _INSEPARABLE or word.folded in comparison.folded:
            continue
        for following in evidence[position + 1 : position + 3]:
            if not following.content or comparison.source.text[word.end : following.start].count(","):
                break
            is_person = following is not evidence[position + 1] and following.text[0].isupper()
            if comparison.says(following) and comparison.leans_on(word.start) and not is_person:
                phrase = comparison.source.text[word.start : following.end]
                yield comparison.problem(
                    "qualifier", f"The source says “{phrase}”; “{word.text}” is lost.", comparison.used[following.start]
                )
                break
