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


def _has_agent(fact: Fact) -> bool:
    return "by" in fact.relation.text.split() or fact.object.text.startswith("by ")


def _is_passive(fact: Fact) -> bool:
    verb, relation = _verb(fact.relation), {word.folded for word in read_words(fact.relation.text)}
    return _has_agent(fact) or (verb is not None and bool(relation & BE) and not verb.folded.endswith("ing"))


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
    """A claimed fact is wrong if every source fact with its verb gives the deed to someone else."""
    for ours in claimed:
        verb, subject = _verb(ours.relation), _positions(comparison, ours.subject)
        if verb is None or not subject or not ours.quotes_its_verb:
            continue
        rivals = _with_verb(comparison.facts, verb)
        if not rivals or _is_copied(comparison, subject, ours):
            continue
        if all(_miscasts(comparison, ours, theirs) for theirs in rivals) and not _said_elsewhere(
            comparison, ours, verb
        ):
            doer = " ".join(rivals[0].subject.text.split()[:8])
            message = f"In the source it is “{doer}” that “{rivals[0].relation.text}”."
            yield comparison.problem("role", message, subject[0], subject[-1])


def _with_verb(facts: Sequence[Fact], verb: Word) -> list[Fact]:
    same = synonyms(verb.lemma)
    return [fact for fact in facts if fact.subject.text and (own := _verb(fact.relation)) and own.lemma in same]


def _said_elsewhere(comparison: Comparison, ours: Fact, verb: Word) -> bool:
    """News tells one event several times, and a sentence outside the evidence may tell it as the claim does."""
    others = [] if comparison.given else _with_verb(comparison.source.record.facts or [], verb)
    return any(
        _lemmas(ours.subject) & _lemmas(theirs.subject)
        and _lemmas(ours.object) & _lemmas(theirs.object)
        and not _miscasts(comparison, ours, theirs)
        for theirs in others
    )


def _is_copied(comparison: Comparison, subject: list[int], ours: Fact) -> bool:
    """Whether subject and verb stand side by side in the source too, as the start of a sentence."""
    verb = max(_positions(comparison, ours.relation), default=subject[-1])
    links = [comparison.links.get(i) for i in range(subject[0], verb + 1)]
    first = links[0] if links else None
    if first is None or links != list(range(first, first + len(links))):
        return False
    return first == 0 or comparison.evidence[first - 1].folded not in PREPOSITIONS


def _miscasts(comparison: Comparison, ours: Fact, theirs: Fact) -> bool:
    head, their_head = _head_phrase(ours.subject), _head_phrase(theirs.subject)
    if not head or not their_head:
        return False
    subject = {word.lemma for word in head}
    as_subject, as_object = subject & _aliases(comparison, theirs.subject), subject & _lemmas(theirs.object)
    if _is_passive(ours) != _is_passive(theirs):
        # "Lee was sued by Acme" for "Lee sued Acme". A headline's "Lee sued" may be in either voice.
        explicit = _is_passive(ours) or (_has_agent(theirs) and _lemmas(ours.object) & _lemmas(theirs.object))
        return bool(as_subject and not as_object and explicit)
    if as_subject:
        return _lost_owner(ours, theirs, their_head)
    if as_object and _lemmas(ours.object) & _lemmas(theirs.subject):
        return True
    bare_passive = as_object and " to " in f" {ours.relation.text} {ours.object.text}"  # "Lee asked to testify"
    return not bare_passive and _is_someone_else(comparison, ours, theirs)


def _is_someone_else(comparison: Comparison, ours: Fact, theirs: Fact) -> bool:
    """Two names are two parties, and so are two phrases of one sentence. "The actor" may be anybody's other name."""
    head, their_head, verb = _head_phrase(ours.subject), _head_phrase(theirs.subject), _verb(theirs.relation)
    if verb is None or verb.lemma not in {word.lemma for word in read_words(ours.relation.text)}:
        return False
    described = len(their_head) == 1 and theirs.subject.text.lower().startswith("the ") and their_head[0].text.islower()
    if described or (verb.folded in SPEECH and their_head[-1].folded in _VAGUE_HEADS):
        return False
    sentence = {word.lemma for word in comparison.source.sentences[theirs.sentence]}
    if all(word.lemma in sentence for word in head):
        return True
    named = comparison.source.proper_names
    return head[-1].lemma in named and their_head[-1].lemma in named


def _lost_owner(ours: Fact, theirs: Fact, their_subject: list[Word]) -> bool:
    """ "Lee died" for "Lee's lawyer died" or "the lawyer of Lee died"."""
    head, own = their_subject[-1], _lemmas(ours.subject)
    if head.folded in _VAGUE_HEADS or head.lemma in own or (head.text[0].isupper() and len(their_subject) > 1):
        return False
    owner = theirs.subject.text.replace("’", "'").partition("'s ")
    modifier = owner[0] if owner[1] else theirs.subject.text[head.end :]
    named = {word.lemma for word in read_words(modifier) if word.text[0].isupper() and word.content}
    return bool(named) and {word.lemma for word in _head_phrase(ours.subject)} <= named
