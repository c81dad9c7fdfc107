"""Which drafts would not read well in a summary, given the drafts around them."""

import re
from itertools import combinations, pairwise

from esr.record import Fact, Record
from esr.text.boilerplate import boilerplate_of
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
_FULL_NAME = re.compile(r"\b(?!Mrs?\b|Ms\b|Miss\b|Dr\b)[A-Z][a-z]+\s(?=([A-Z][\w'’-]+))")
_TITLED = re.compile(r"\b(?:Mr|Mrs|Ms|Miss|Dr)\.? ([A-Z][\w'’-]+)\b(?! [A-Z])")


class Coherence:
    def __init__(self, record: Record) -> None:
        hidden = boilerplate_of(record)
        content = [number for number in range(len(record.sentences or [])) if number not in hidden]
        self._record, self._fragments = record, Fragments(record, content)
        # The sentence that each one follows in its document, with titles and captions passed over.
        self._before = {
            second: first
            for first, second in pairwise(content)
            if record.document_of(first) == record.document_of(second)
        }
        self._surnames = {name for n in content for name in _FULL_NAME.findall(record.sentence_text(n))}

    def faults(self, sentences: list[Draft]) -> int:
        return sum(
            self._fragments.is_broken(draft)
            + self._points_back(draft, sentences[:place])
            + self._is_unanswered(draft, sentences[place + 1 : place + 2])
            for place, draft in enumerate(sentences)
        ) + sum(_repeats(first, second) for first, second in combinations(sentences, 2))

    def _points_back(self, draft: Draft, earlier: list[Draft]) -> bool:
        """Whether a sentence leans on one that the summary lacks."""
        said = " ".join(previous.text for previous in earlier)
        if any(name in self._surnames and name not in said for name in _TITLED.findall(draft.text)[:1]):
            return draft.sentence in self._before
        if draft.sentence not in self._before:
            # Nothing precedes it in the text, so only a pronoun whose noun was cut away can dangle.
            opening = words(draft.text)[:1]
            return not earlier and bool(_POINTERS.intersection(opening)) and opening[0] not in self._opening(draft)
        if earlier and earlier[-1].sentence in (draft.sentence, self._before[draft.sentence]):
            return False
        if earlier and any(fact.subject.mention and self._mention(fact) in _POINTERS for fact in draft.facts):
            return False
        if (turn := _turn(draft)) is not None:
            return _is_reply(draft, turn) or (not earlier and not (_SINGULAR | _PLURAL).isdisjoint(words(turn)[:1]))
        return _is_elliptical(draft) or _has_loose_pronoun(draft) or _has_loose_noun(draft, said)

    def _opening(self, draft: Draft) -> list[str]:
        return words(self._record.sentence_text(draft.sentence))[:3]

    def _mention(self, fact: Fact) -> str:
        return self._record.text[slice(*fact.subject.own_spans[0])].lower()

    def _is_unanswered(self, draft: Draft, following: list[Draft]) -> bool:
        return draft.text.endswith("?") and not any(self._before.get(d.sentence) == draft.sentence for d in following)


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


def _has_loose_noun(draft: Draft, said: str) -> bool:
    """Whether "this strategy" or "the company" comes before the summary has said which."""
    known = content_stems(said)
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
    return not said or (noun in _LOOKS_BACK and stem(noun) not in known)


def _is_restricted(fact: Fact) -> bool:
    return any(q.kind == "restriction" and q.spans[:1] < fact.relation.spans[:1] for q in fact.qualifiers)


def _repeats(first: Draft, second: Draft) -> bool:
    """Whether two documents' statements of one fact meet, or most words recur, or a subject with its verb."""
    if all(any(b.sentence in fact.echoes for fact in a.facts) for a, b in ((first, second), (second, first))):
        return True
    shorter, longer = sorted((content_stems(first.text), content_stems(second.text)), key=len)
    if len(shorter) > 3 and len(shorter & longer) >= _REPEATED * len(shorter):
        return True
    ours, theirs = (
        [(content_stems(f.subject.text), content_stems(f.relation.text)) for f in d.facts] for d in (first, second)
    )
    return any(
        subject and subject == other and len(verb & known) > 1 for subject, verb in ours for other, known in theirs
    )
