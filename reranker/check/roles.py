"""Who did what to whom: the claim's facts beside the source's."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from esr.record import Fact, Part, Problem
from esr.text.lexicon import BE, PREPOSITIONS, RELATIVE_PRONOUNS, SPEECH, word_set

from .alignment import Comparison, Word, read_words
from .paraphrase import synonyms

_VAGUE_HEADS = word_set(
    "inc corp co ltd plc llc ag sa nv group holdings company firm officials official people number percent "
    "spokesman spokeswoman shares stock"
)


def _positions(comparison: Comparison, part: Part) -> list[int]:
    """The positions of the claim's content words that lie in a part of one of its own facts."""
    return [i for i, w in enumerate(comparison.words) if w.content and any(a <= w.start < b for a, b in part.spans)]


def _lemmas(*parts: Part) -> set[str]:
    return {same for part in parts for w in read_words(part.text) if w.content for same in synonyms(w.lemma)}


def _head_phrase(part: Part) -> list[Word]:
    """The content words of a noun phrase before its first preposition or clause."""
    opening = takewhile(lambda word: word.folded not in PREPOSITIONS | RELATIVE_PRONOUNS, read_words(part.text))
    return [word for word in opening if word.content]


def _verb(part: Part) -> Word | None:
    return next((word for word in read_words(part.text) if word.content and not word.folded.endswith("ly")), None)


def _is_passive(fact: Fact) -> bool:
    verb, relation = _verb(fact.relation), {word.folded for word in read_words(fact.relation.text)}
    agent = "by" in relation or fact.object.text.startswith("by ")
    return agent or (verb is not None and bool(relation & BE) and not verb.folded.endswith("ing"))


def _aliases(comparison: Comparison, subject: Part) -> set[str]:
    """The subject's words, and those of whatever the source says that it is."""
    own = {word.lemma for word in _head_phrase(subject)}
    found = _lemmas(subject)
    for fact in comparison.source.record.facts or []:
        if fact.relation.text in BE:
            for ours, other in ((fact.subject, fact.object), (fact.object, fact.subject)):
                if not own.isdisjoint(word.lemma for word in _head_phrase(ours)[-1:]):
                    found |= {word.lemma for word in _head_phrase(other)}
    return found


def roles(comparison: Comparison, claimed: Sequence[Fact]) -> Iterator[Problem]:
    for ours in claimed:
        verb, subject = _verb(ours.relation), _positions(comparison, ours.subject)
        if verb is None or not subject or not ours.relation.spans or "clause" not in ours.extractors:
            continue
        if ours.relation.text != comparison.text[slice(*ours.relation.spans[0])] and len(ours.relation.spans) == 1:
            continue
        same = synonyms(verb.lemma)
        rivals = [f for f in comparison.facts if (v := _verb(f.relation)) and v.lemma in same and f.subject.text]
        if _is_copied(comparison, subject, ours) or not rivals:
            continue
        faults = [_fault(comparison, ours, theirs) for theirs in rivals]
        if all(faults):
            yield comparison.problem("role", str(faults[0]), subject[0], subject[-1])


def _is_copied(comparison: Comparison, subject: list[int], ours: Fact) -> bool:
    """Whether subject and verb stand side by side in the source too, as the start of a sentence."""
    verb = max(_positions(comparison, ours.relation), default=subject[-1])
    links = [comparison.links.get(i) for i in range(subject[0], verb + 1)]
    first = links[0] if links else None
    if first is None or links != list(range(first, first + len(links))):
        return False
    return first == 0 or comparison.evidence[first - 1].folded not in PREPOSITIONS


def _fault(comparison: Comparison, ours: Fact, theirs: Fact) -> str | None:
    wrong = f"In the source it is “{' '.join(theirs.subject.text.split()[:8])}” that “{theirs.relation.text}”."
    head = _head_phrase(ours.subject)
    subject, their_subject = {word.lemma for word in head}, _head_phrase(theirs.subject)
    if not head or not their_subject:
        return None
    as_subject, as_object = (
        bool(subject & _aliases(comparison, theirs.subject)),
        bool(subject & _lemmas(theirs.object)),
    )
    if _is_passive(ours) != _is_passive(theirs):
        # "Lee was sued by Acme" for "Lee sued Acme". A headline's "Lee sued" may be either.
        explicit = _is_passive(ours) or (
            "by" in theirs.relation.text.split() and bool(_lemmas(ours.object) & _lemmas(theirs.object))
        )
        return (
            wrong
            if as_subject
            and not as_object
            and explicit
            and "by" not in (ours.relation.text.split() if _is_passive(theirs) else [])
            else None
        )
    if as_subject:
        return wrong if _lost_owner(ours, theirs, their_subject) else None
    if as_object and _lemmas(ours.object) & _lemmas(theirs.subject):
        return wrong
    taken = all(w.lemma in comparison.source.frequency for w in head)
    described = (
        not any(word.text[0].isupper() for word in their_subject[1:])
        and theirs.subject.text.lower().startswith("the ")
        and len(their_subject) == 1
    )
    reported = (
        (verb := _verb(theirs.relation)) is not None
        and verb.folded in SPEECH
        and their_subject[-1].folded in _VAGUE_HEADS
    )
    same_verb = verb is not None and verb.lemma in {word.lemma for word in read_words(ours.relation.text)}
    return (
        wrong
        if taken
        and same_verb
        and not (described or reported or (as_object and " to " in f" {ours.relation.text} {ours.object.text}"))
        else None
    )


def _lost_owner(ours: Fact, theirs: Fact, their_subject: list[Word]) -> bool:
    """ "Lee died" for "Lee's lawyer died" or "the lawyer of Lee died"."""
    head, own = their_subject[-1], _lemmas(ours.subject)
    if head.folded in _VAGUE_HEADS or head.lemma in own or (head.text[0].isupper() and len(their_subject) > 1):
        return False
    owner = theirs.subject.text.replace("’", "'").partition("'s ")
    modifier = owner[0] if owner[1] else theirs.subject.text[head.end :]
    named = {word.lemma for word in read_words(modifier) if word.text[0].isupper() and word.content}
    return bool(named) and {word.lemma for word in _head_phrase(ours.subject)} <= named
