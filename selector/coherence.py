"""Which drafts would not read well in a summary, given the drafts around them."""

import re
from functools import cached_property
from itertools import combinations, pairwise

from esr.record import Record, Span
from esr.text.boilerplate import is_courtesy
from esr.text.draft import Draft
from esr.text.lexicon import AUXILIARIES, NEGATIONS, THIRD_PERSON
from esr.text.segment import bodies
from esr.text.terms import content_stems, words

from .fragments import Fragments
from .mentions import POINTERS, Mentions, has_loose_noun, has_loose_pronoun, subject_as_written

_HELPERS = AUXILIARIES | NEGATIONS
_PEOPLE = THIRD_PERSON - {"it", "its"}
_REPEATED = 0.65
_LONGEST_REPLY = 5
_OPENING = 3
_DOES_SO = re.compile(r"\b(?:do(?:es|ing|ne)?|did) (?:just that|so|the same)\b|\bdo(?:es)? it\W*$")
_YES_OR_NO = re.compile(r"(?:and |so )?(?:do|does|did|is|are|was|were|has|have|had)\b", re.IGNORECASE)
_ANSWERS = re.compile(r"(?:yes|yeah|yep|no|nope|sorry|sure|but|i agree|me too|exactly)\b[,.! ]", re.IGNORECASE)


class Coherence:
    """`content` has the numbers of the sentences that are not boilerplate."""

    def __init__(self, record: Record, content: list[int]) -> None:
        self._record, self._fragments, self._mentions = record, Fragments(record, content), Mentions(record, content)
        # The sentence that each one follows in its document, with titles and captions passed over.
        self._before = {
            second: first
            for first, second in pairwise(content)
            if record.document_of(first) == record.document_of(second)
        }
        self._readings: dict[tuple[str, tuple[int, ...]], _Reading] = {}

    def faults(self, sentences: list[Draft]) -> int:
        readings = [self._reading(draft) for draft in sentences]
        count, known = sum(first.repeats(second) for first, second in combinations(readings, 2)), set[str]()
        for place, (draft, reading) in enumerate(zip(sentences, readings)):
            previous, following = sentences[place - 1] if place else None, sentences[place + 1 : place + 2]
            count += reading.is_broken + self._is_unanswered(draft, following)
            count += self._points_back(draft, reading, previous, known)
            known |= reading.stems
        return count

    def _reading(self, draft: Draft) -> "_Reading":
        """The chooser asks about the same drafts many times."""
        if (key := (draft.text, tuple(draft.ids))) not in self._readings:
            self._readings[key] = _Reading(draft, self._fragments.is_broken(draft), self._mentions.presumed(draft))
        return self._readings[key]

    def _points_back(self, draft: Draft, reading: "_Reading", previous: Draft | None, known: set[str]) -> bool:
        """Whether a sentence leans on one that the summary lacks. `known` holds the stems of those before it."""
        if not reading.presumed <= known:
            return True
        if draft.sentence not in self._before:
            # Nothing precedes it in the text, so only a pronoun whose noun was cut away can dangle.
            opening = words(draft.text)[:1]
            return not previous and bool(POINTERS.intersection(opening)) and opening[0] not in self._opening(draft)
        if previous and previous.sentence in (draft.sentence, self._before[draft.sentence]):
            return False
        resolved = (subject_as_written(self._record, fact) for fact in draft.facts if fact.subject.mention)
        if previous and not POINTERS.isdisjoint(map(str.lower, resolved)):
            return False
        if (turn := _turn(draft)) is not None:
            return self._is_reply(draft, turn) or not _PEOPLE.isdisjoint(words(turn)[:1])
        return reading.leans or has_loose_noun(draft, known)

    @cached_property
    def _bodies(self) -> list[Span]:
        return bodies(self._record.text, self._record.sentences or [])

    def _is_reply(self, draft: Draft, turn: str) -> bool:
        """ "About a month" and "Yes, we have one" mean nothing without their question."""
        if _ANSWERS.match(self._record.text, *self._bodies[draft.sentence]) or _is_elliptical(draft):
            return True
        verbless = not any(fact.subject.text or fact.object.text for fact in draft.facts) and not turn.endswith("?")
        return verbless and len(words(turn)) <= _LONGEST_REPLY

    def _opening(self, draft: Draft) -> list[str]:
        return words(self._record.sentence_text(draft.sentence)[:80])[:_OPENING]

    def _is_unanswered(self, draft: Draft, following: list[Draft]) -> bool:
        # A request or an open question names the subject. "Did you take it?" without its answer only insinuates.
        if self._record.settings.style == "headline" and not _YES_OR_NO.match(_turn(draft) or draft.text):
            return False
        return draft.text.endswith("?") and not any(self._before.get(d.sentence) == draft.sentence for d in following)


class _Reading:
    """What can be said of a draft without its neighbours."""

    def __init__(self, draft: Draft, is_broken: bool, presumed: set[str]) -> None:
        self.sentence, self.stems, self.presumed = draft.sentence, content_stems(draft.text), presumed
        self.is_broken = is_broken or is_courtesy(_turn(draft) or draft.text)
        self.opening = words(draft.text)[:_OPENING]
        self.leans = _is_elliptical(draft) or has_loose_pronoun(draft)
        tags = (q.text for fact in draft.facts for q in fact.qualifiers if q.kind == "attribution")
        self.tags = {tag.lower() for tag in tags if tag in draft.text and len(words(tag)) > _OPENING}
        self.echoes = {sentence for fact in draft.facts for sentence in fact.echoes}
        self.clauses = [(content_stems(f.subject.text), content_stems(f.relation.text)) for f in draft.facts]

    def repeats(self, other: "_Reading") -> bool:
        """Whether the two share a fact of several documents, most words, a long attribution, or a subject and verb."""
        shorter, shared = min(len(self.stems), len(other.stems)), len(self.stems & other.stems)
        if (self.sentence in other.echoes and other.sentence in self.echoes) or (3 < shorter <= shared / _REPEATED):
            return True
        if self.sentence == other.sentence and (shared == shorter or self.opening == other.opening):
            return True
        if not self.tags.isdisjoint(other.tags):
            return True
        return shared > 2 and any(
            ours and ours == theirs and len(verb & again) > 1
            for ours, verb in self.clauses
            for theirs, again in other.clauses
        )


def _turn(draft: Draft) -> str | None:
    """What a draft from a chat says after any speaker's label. None for other drafts."""
    labels = (f"{q.text}: " for q in draft.facts[0].qualifiers if q.kind == "speaker")
    return next((draft.text.removeprefix(label) for label in labels), None)


def _is_elliptical(draft: Draft) -> bool:
    """ "I can't", or "He did just that"."""
    unfinished = any(not f.object.text and _HELPERS.issuperset(words(f.relation.text)) for f in draft.facts)
    return unfinished or _DOES_SO.search(draft.text) is not None
