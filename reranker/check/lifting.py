"""Words taken out of a question, or from under "whether" or "rumours that", where no fact marks them."""

from collections.abc import Iterator
from itertools import islice, takewhile

from esr.record import Problem
from esr.text.lexicon import CONDITIONS, FIRST_AND_SECOND_PERSON, HEDGES, NEGATIONS, SPEECH, verb_forms, word_set
from esr.text.terms import content_stems

from .alignment import Comparison, Word, read_words
from .negation import is_against

_HEARSAY = word_set(
    "rumor rumors rumour rumours speculation claim claims allegation allegations accusation accusations fears "
    "suggestion suggestions myth story reports word idea theory belief gossip talk"
)
_UNSURE = CONDITIONS | HEDGES | SPEECH | _HEARSAY | verb_forms("accuse fear question probe investigate")
_REFUTED = word_set("unfounded baseless withdrawn retracted disproved debunked wrong")
_NOUN_REACH, _CLAUSE_REACH = 5, 7


def _takes_clause(comparison: Comparison, start: int) -> bool:
    """Whether the claim uses the clause that opens at that position of the evidence."""
    text = comparison.source.text
    rest = comparison.evidence[start:]
    clause = takewhile(lambda word: text[word.start - 2 : word.start - 1] not in (",", "."), rest)
    content = list(islice((word for word in clause if word.content), 4))
    return bool(content) and comparison.leans_on(content[0].start) and sum(map(comparison.says, content)) >= 2


def _governor(before: list[Word]) -> Word | None:
    """The "rumours" of "rumours that", or the "word" of "word at the office is that"."""
    reach = before[-_NOUN_REACH:] if before and before[-1].folded in ("is", "was") else before[-1:]
    return next((word for word in reach if word.folded in _HEARSAY), None)


def lifted(comparison: Comparison) -> Iterator[Problem]:
    against = {word.folded for word in comparison.words if is_against(word) or word.folded in _REFUTED}
    for position, word in enumerate(comparison.evidence):
        if word.folded not in ("that", "whether", "if") or not _takes_clause(comparison, position + 1):
            continue
        before = comparison.evidence[:position]
        # The "free" of "that he took a free trip" is part of the story, and does not deny it.
        denies = bool(against - ({w.folded for w in comparison.evidence[position:][:_CLAUSE_REACH]} - NEGATIONS))
        supposed = word.folded != "that" and not (before and before[-1].folded in ("even", "as"))
        governor = word if supposed else _governor(before)
        if governor and not denies and comparison.folded.isdisjoint(_UNSURE):
            yield comparison.problem(
                "condition" if supposed else "stance", f"The source has this only under “{governor.text}”."
            )
        elif not denies and (verdict := _verdict_on(comparison, word)):
            yield comparison.problem("stance", f"The source says of this: “{verdict}”.")


def _verdict_on(comparison: Comparison, opener: Word) -> str | None:
    """What the source says against a clause that stands in a subject: "the story that ... was false"."""
    for fact in comparison.facts:
        predicate = f"{fact.relation.text} {' '.join(fact.object.text.split()[:4])}".strip()
        is_topic = any(start <= opener.start < end for start, end in fact.subject.spans)
        if is_topic and any(is_against(word) or word.folded in _REFUTED for word in read_words(predicate)):
            return predicate
    return None


def questions(comparison: Comparison) -> Iterator[Problem]:
    asked = [comparison.source.record.sentence_text(n).rstrip("\"'”’").endswith("?") for n in comparison.sentences]
    if asked and all(asked) and "?" not in comparison.text and comparison.folded.isdisjoint(_UNSURE):
        yield comparison.problem("hedge", "The source only asks this.")


def speakers(comparison: Comparison) -> Iterator[Problem]:
    """In our own summary of a dialogue or a quotation, "I" needs the speaker's name."""
    labels = {q.text for fact in comparison.given for q in fact.qualifiers if q.kind == "speaker"}
    if comparison.folded & FIRST_AND_SECOND_PERSON:
        for label in labels:
            if label.lower() not in comparison.text.lower():
                yield comparison.problem("attribution", f"It is {label} who says this.")
        tags = [q.text for fact in comparison.given for q in fact.qualifiers if q.kind == "attribution"]
        if tags and "i" in comparison.folded and not content_stems(" ".join(tags)) & content_stems(comparison.text):
            yield comparison.problem("attribution", f"It does not say who “I” is: “{tags[0]}”.")
