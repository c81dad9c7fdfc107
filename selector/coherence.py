"""Which drafts would not read well in a summary, given the drafts around them."""

import re
from itertools import combinations, pairwise

from esr.record import Fact, Record
from esr.text.draft import Draft
from esr.text.lexicon import AUXILIARIES, FUNCTION_WORDS, MONTHS, NEGATIONS, THIRD_PERSON, WEEKDAYS, word_set
from esr.text.terms import content_stems, names, stem, words

from .fragments import Fragments

_POINTERS = THIRD_PERSON | word_set("this these those that such both neither others which")
_VAGUE_SUBJECTS = word_set("it this that they")
_HELPERS = AUXILIARIES | NEGATIONS
_REPEATED = 0.65
_LONGEST_REPLY = 5
_SINGULAR, _PLURAL = word_set("he him his she her"), word_set("they them their")
_PERSON = re.compile(
    r"(?:wo)?m[ae]n|boy|girl|child|baby|teen|who|\w*(?:[eo]r|ist|[ae]nt|ian|man)|wife|son|old|victim|boss|chief"
)
_GROUP = re.compile(
    r"\w+[^s]s|people|police|staff|children|(?:wo)?men|couple|pair|family|team|group|and|\w+(?:one|body)"
)
_DEMONSTRATIVE = re.compile(
    r"\b(?:[Tt]his|[Tt]hese|(?<=\b(?:of|in|to|on|at) )th(?:at|ose)|(?<=with )that)\b((?: [\w-]+){0,2})"
)
# "This week" and "this paper" point out of the text, not back into it.
_AT_HAND = (WEEKDAYS | MONTHS) | word_set(
    "morning afternoon evening week weekend month quarter year season spring summer autumn fall winter time country "
    "paper work study article report letter message email e-mail invention document"
)
_DESCRIPTION = re.compile(r"The ((?:[a-z\d][\w-]* ?){1,3})")
_LOOKS_BACK = word_set("incident problem move decision latter same case issue change result comments remarks")
_DOES_SO = re.compile(r"\b(?:do(?:es|ing|ne)?|did) (?:just that|so|the same)\b")
_YES_OR_NO = re.compile(r"(?:and |so )?(?:do|does|did|is|are|was|were|has|have|had)\b", re.IGNORECASE)
_ANSWERS = re.compile(r"(?:[^:\n]{1,40}: )?(?:yes|yeah|yep|no|nope|sorry|sure|but)\b[,. ]", re.IGNORECASE)
_FULL_NAME = re.compile(r"\b(?!Mrs?\b|Ms\b|Miss\b|Dr\b)[A-Z][a-z]+\s(?=([A-Z][\w'’-]+))")
_NAME = re.compile(r"\b(?P<title>(?:Mr|Mrs|Ms|Miss|Dr)\.? )?(?P<name>[A-Z][\w-]+(?: [A-Z][\w-]+)*)")


class Coherence:
    """`content` has the numbers of the sentences that are not boilerplate."""

    def __init__(self, record: Record, content: list[int]) -> None:
        self._record, self._fragments = record, Fragments(record, content)
        # The sentence that each one follows in its document, with titles and captions passed over.
        self._before = {
            second: first
            for first, second in pairwise(content)
            if record.document_of(first) == record.document_of(second)
        }
        self._readings: dict[tuple[str, tuple[int, ...]], _Reading] = {}
        # The first sentence that gives each name after another, and the surnames that extraction has resolved.
        self._named = {name: n for n in reversed(content) for name in _FULL_NAME.findall(record.sentence_text(n))}
        self._people = {self._mention(fact) for fact in record.facts or [] if fact.subject.mention}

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
            self._readings[key] = _Reading(draft, self._fragments.is_broken(draft))
        return self._readings[key]

    def _points_back(self, draft: Draft, reading: "_Reading", previous: Draft | None, known: set[str]) -> bool:
        """Whether a sentence leans on one that the summary lacks. `known` holds the stems of those before it."""
        if self._is_unintroduced(draft, known):
            return True
        if draft.sentence not in self._before:
            # Nothing precedes it in the text, so only a pronoun whose noun was cut away can dangle.
            opening = words(draft.text)[:1]
            return not previous and bool(_POINTERS.intersection(opening)) and opening[0] not in self._opening(draft)
        if previous and previous.sentence in (draft.sentence, self._before[draft.sentence]):
            return False
        if previous and any(fact.subject.mention and self._mention(fact).lower() in _POINTERS for fact in draft.facts):
            return False
        if (turn := _turn(draft)) is not None:
            if _ANSWERS.match(self._record.sentence_text(draft.sentence)):
                return True
            return _is_reply(draft, turn) or (not previous and not (_SINGULAR | _PLURAL).isdisjoint(words(turn)[:1]))
        return reading.leans or _has_loose_noun(draft, known)

    def _is_unintroduced(self, draft: Draft, known: set[str]) -> bool:
        """Whether someone whom the text has named in full comes into the summary by a surname."""
        for match in _NAME.finditer(draft.text):
            *given, name = match["name"].split()
            is_person = bool(match["title"]) or name in self._people
            if is_person and not given and self._named.get(name, draft.sentence) < draft.sentence:
                return not content_stems(name) <= known | content_stems(draft.text[: match.start()])
        return False

    def _opening(self, draft: Draft) -> list[str]:
        return words(self._record.sentence_text(draft.sentence)[:80])[:3]

    def _mention(self, fact: Fact) -> str:
        return self._record.text[slice(*fact.subject.own_spans[0])]

    def _is_unanswered(self, draft: Draft, following: list[Draft]) -> bool:
        # A request or an open question names the subject. "Did you take it?" without its answer only insinuates.
        if self._record.settings.style == "headline" and not _YES_OR_NO.match(_turn(draft) or draft.text):
            return False
        return draft.text.endswith("?") and not any(self._before.get(d.sentence) == draft.sentence for d in following)


class _Reading:
    """What can be said of a draft without its neighbours."""

    def __init__(self, draft: Draft, is_broken: bool) -> None:
        self.sentence, self.stems, self.is_broken = draft.sentence, content_stems(draft.text), is_broken
        self.leans = _is_elliptical(draft) or _has_loose_pronoun(draft)
        self.echoes = {sentence for fact in draft.facts for sentence in fact.echoes}
        self.clauses = [(content_stems(f.subject.text), content_stems(f.relation.text)) for f in draft.facts]

    def repeats(self, other: "_Reading") -> bool:
        """Whether two documents' statements of one fact meet, or most words recur, or a subject with its verb."""
        shorter, shared = min(len(self.stems), len(other.stems)), len(self.stems & other.stems)
        if (self.sentence in other.echoes and other.sentence in self.echoes) or (3 < shorter <= shared / _REPEATED):
            return True
        if self.sentence == other.sentence and shared == shorter:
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


def _is_reply(draft: Draft, turn: str) -> bool:
    """ "About a month" means nothing without its question."""
    verbless = not any(fact.subject.text or fact.object.text for fact in draft.facts) and not turn.endswith("?")
    return _is_elliptical(draft) or (verbless and len(words(turn)) <= _LONGEST_REPLY)


def _has_loose_pronoun(draft: Draft) -> bool:
    """Whether a pronoun comes before any word that it could stand for."""
    items, named = words(draft.text), names(draft.text) - WEEKDAYS - MONTHS
    if _POINTERS.intersection(items[:1]) or items[-2:-1] in (["he"], ["she"]):
        return True
    for place, word in enumerate(items):
        if word in _SINGULAR | _PLURAL:
            fitting = _PERSON if word in _SINGULAR else _GROUP
            nouns = [w for w in items[:place] if w not in FUNCTION_WORDS or w in ("and", "who")]
            return not any(w in named or fitting.fullmatch(w) for w in nouns)
    return all(fact.subject.text.lower() in _VAGUE_SUBJECTS for fact in draft.facts)


def _has_loose_noun(draft: Draft, known: set[str]) -> bool:
    """Whether "this strategy" or "the company" comes before the summary has said which."""
    for match in _DEMONSTRATIVE.finditer(draft.text):
        following = match[1].lower().split()
        heard = known | content_stems(draft.text[: match.start()])
        if _AT_HAND.isdisjoint(following) and heard.isdisjoint(map(stem, following)):
            return True
    subject = min(draft.facts, key=lambda fact: fact.subject.own_spans).subject.text
    described = _DESCRIPTION.fullmatch(subject[:1].upper() + subject[1:])
    if not described or not draft.text.startswith(described[0]) or any(map(_is_restricted, draft.facts)):
        return False
    noun = described[1].split()[-1]
    return not known or (noun in _LOOKS_BACK and stem(noun) not in known)


def _is_restricted(fact: Fact) -> bool:
    return any(q.kind == "restriction" and q.spans[:1] < fact.relation.spans[:1] for q in fact.qualifiers)
