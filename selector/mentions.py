"""Mentions that mean nothing until a summary has introduced them: pronouns, "the company", surnames, initials."""

import re
from itertools import pairwise

from esr.record import Fact, Record
from esr.text.draft import Draft
from esr.text.lexicon import FUNCTION_WORDS, MONTHS, THIRD_PERSON, WEEKDAYS, word_set
from esr.text.terms import content_stems, names, stem, unwrap, words

POINTERS = THIRD_PERSON | word_set("this these those that such both neither others which")
_VAGUE_SUBJECTS = word_set("it this that they")
_SINGULAR, _PLURAL = word_set("he him his she her"), word_set("they them their")
_PERSON = re.compile(
    r"(?:wo)?m[ae]n|boy|girl|child|baby|teen|who|\w*(?:[eo]r|ist|[ae]nt|ian|man)|wife|son|old|victim|boss|chief"
)
_GROUP = re.compile(
    r"\w+[^s]s|people|police|staff|children|(?:wo)?men|couple|pair|family|team|group|and|\w+(?:one|body)"
)
_DEMONSTRATIVE = re.compile(
    r"\b(?:[Tt]his|[Tt]hese|(?<=\b(?:of|[Ii]n|to|[Oo]n|[Aa]t) )th(?:at|ose)|(?<=with )that)\b((?: [\w-]+){0,2})"
)
# "This week" and "this paper" point out of the text, not back into it.
_AT_HAND = (WEEKDAYS | MONTHS) | word_set(
    "morning afternoon evening week weekend month quarter year season spring summer autumn fall winter time country "
    "paper work study article report letter message email e-mail invention document"
)
_DESCRIPTION = re.compile(r"The ((?:[a-z\d][\w-]* ?){1,3})")
_LOOKS_BACK = word_set("incident problem move decision latter same case issue change result comments remarks")
_STANDS_IN = re.compile(
    r"The (?:first|second|third|last|former|others?|rest)\b(?= (?:of them |one )?(?:is|was|were|are)\b)"
)
_AFTERWARDS = re.compile(r"(?:[\w-]+ ){1,3}(?:later|earlier),|(?:Afterwards?|Since then|By then|Then)\b")
_SPEAKS = re.compile(r" (?:said|says|added|told)\b")
_FULL_NAME = re.compile(r"\b(?!(?:Mrs?|Ms|Miss|Dr|The|An|But|And|In|On|At)\b)[A-Z][a-z]+\s(?=([A-Z][\w'’-]+))")
_NAME = re.compile(r"\b(?P<title>(?:Mr|Mrs|Ms|Miss|Dr)\.? )?(?P<name>[A-Z][\w-]+(?: [A-Z][\w-]+)*)")
_INITIALS = re.compile(r"\b([A-Z][A-Za-z]{0,8}[A-Z])s?\b")
_SPELLED_OUT = re.compile(rf"\b([\w-]{{1,30}} [\w-]{{1,30}}) \({_INITIALS.pattern}\)")
_INDEFINITE = re.compile(r"\b[Aa]n?\s+([^,.;:()]{1,50})")
_DEFINITE = re.compile(r"\b[Tt]he (?=([a-z][\w-]*(?: [\w-]+){0,3}))")
_SPECIFYING = word_set("of that which who where to for between in on at from with against by over into")


class Mentions:
    """`content` has the numbers of the sentences that are not boilerplate."""

    def __init__(self, record: Record, content: list[int]) -> None:
        texts = {number: unwrap(record.sentence_text(number)) for number in reversed(content)}
        # The first sentence that gives each name after another, and the surnames that extraction has resolved.
        self._named = {name: number for number, text in texts.items() for name in _FULL_NAME.findall(text)}
        self._people = {subject_as_written(record, fact) for fact in record.facts or [] if fact.subject.mention}
        self._spelled = {short: long for text in texts.values() for long, short in _SPELLED_OUT.findall(text)}
        self._indefinite = {
            _head(phrase)[0]: number for number, text in texts.items() for phrase in _INDEFINITE.findall(text)
        }

    def presumed(self, draft: Draft) -> set[str]:
        """The stems that earlier sentences must have, as the text introduced their bearers before this one."""
        found = set[str]()
        for match in _NAME.finditer(draft.text):
            *given, name = match["name"].split()
            opens = not match.start() and any(fact.subject.text.startswith(name) for fact in draft.facts)
            is_person = bool(match["title"]) or name in self._people or opens or _SPEAKS.match(draft.text, match.end())
            if is_person and not given and self._named.get(name, draft.sentence) < draft.sentence:
                found |= content_stems(name) - content_stems(draft.text[: match.start()])
        for initials in self._spelled.keys() & _INITIALS.findall(draft.text):
            found |= content_stems(self._spelled[initials]) - content_stems(draft.text)
        for match in _DEFINITE.finditer(draft.text):
            noun, after = _head(match[1])
            specified = noun in _AT_HAND or after in _SPECIFYING
            if not specified and self._indefinite.get(noun, draft.sentence) < draft.sentence:
                found |= content_stems(noun) - content_stems(draft.text[: match.start()])
        return found


def _head(phrase: str) -> tuple[str, str]:
    """The last word before a function word or a past tense, which is most often the noun, and the word after it."""
    items = ["", *words(phrase), ""]
    return next(pair for pair in pairwise(items) if not pair[1] or pair[1] in FUNCTION_WORDS or pair[1].endswith("ed"))


def subject_as_written(record: Record, fact: Fact) -> str:
    return record.text[slice(*fact.subject.own_spans[0])]


def has_loose_pronoun(draft: Draft) -> bool:
    """Whether a pronoun comes before any word that it could stand for. "The last" and "days later" are alike."""
    items, named = words(draft.text), names(draft.text) - WEEKDAYS - MONTHS
    if POINTERS.intersection(items[:1]) or items[-2:-1] in (["he"], ["she"]):
        return True
    if _STANDS_IN.match(draft.text) or _AFTERWARDS.match(draft.text):
        return True
    for place, word in enumerate(items):
        if word in _SINGULAR | _PLURAL:
            fitting = _PERSON if word in _SINGULAR else _GROUP
            nouns = [w for w in items[:place] if w not in FUNCTION_WORDS or w in ("and", "who")]
            return not any(w in named or fitting.fullmatch(w) for w in nouns)
    return all(fact.subject.text.lower() in _VAGUE_SUBJECTS for fact in draft.facts)


def has_loose_noun(draft: Draft, known: set[str]) -> bool:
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
