"""Qualifiers that stand in a neighbouring sentence: "That is a myth.", "Imagine the following." """

import re

from msgspec.structs import replace

from esr.protocols import Plain
from esr.record import Fact, Qualifier
from esr.text.lexicon import MONTHS, WEEKDAYS
from esr.text.terms import content_stems, numbers, words
from esr.tree import Document

from .rules.parts import qualifier

_CLAIM = r"(?:claim|report|story|rumou?r|accusation|allegation|theory|message|statement|suggestion)s?"
_SCHEME = r"(?:plan|proposal|idea|offer|option|deal|aim)"
_FIGURE = r"(?:figure|number|total|toll|date|count|estimate|margin)"
_UNTRUE = (
    r"false|untrue|wrong|incorrect|myth|hoax|lie|error|mistake|unfounded|baseless|denied|disproved|debunked|"
    r"retracted|withdrawn|(?:not|n['’]t) (?:true|correct|so|the case)"
)
_CONDITIONAL = r"only (?:if|when)|unless|provided|depends? on|conditional|contingent|subject to|assumes|as long as"
_OF_SOMEONE = (
    r"according to|alleged|(?:claim|view|opinion|verdict|forecast|prediction|warning|conclusion) (?:of|from|by)"
)
_UNDONE = r"abandoned|dropped|cancell?ed|scrapped|shelved"
_LOOKS_BACK = re.compile(
    "|".join(
        [
            rf"^(?:but |however, |at least,? )?(?:that|this)(?: (?:{_CLAIM}|{_SCHEME}))?"
            r"(?:['’]s| (?:is|was|has|had|will|would|holds|applies|remains|turned|proved|depends|assumes))\b",
            rf"^(?:but |however, )?the (?:{_CLAIM}|{_SCHEME}) (?:is|was|were|has|proved|turned|depends)\b",
            r"^(?:it|they|he|she) (?:will|would) do so\b",
        ]
    ),
    re.IGNORECASE,
)
_QUALIFIES = re.compile(
    rf"^(?:\S+ ){{0,7}}?(?:{_UNTRUE}|{_CONDITIONAL}|{_OF_SOMEONE}|{_UNDONE}|depends)\b"
    r"|\bwhat\b.* (?:says?|said|claims?|proposes?)\b"
    rf"|\b(?:is|was|remains) (?:only |just )?(?:the|an?|one) (?:\S+['’]s )?{_SCHEME}\b",
    re.IGNORECASE,
)
_COMMENTS = re.compile(
    r"^(?:or so|so (?:says?|said|claims?))\b|^so the \w+(?: \w+)? (?:says|said|claims|claimed)\b"
    rf"|\b(?:denied|denies|disproved|debunked|disputed?s?|retracted|ignore) (?:this|that|it|(?:this|that|the) {_CLAIM})"
    r"(?=\s*[,.]|$| (?:the|on|in|as)\b)"
    rf"|^the {_CLAIM} (?:comes|came) from\b",
    re.IGNORECASE,
)
_CORRECTS = re.compile(
    r"^correction\b|\b(?:sorry, i meant?|scratch that|(?:moved|changed|postponed|rescheduled) (?:it|this|that) to)\b"
    rf"|\b(?:corrected|revised|amended|lowered|raised) (?:this(?= to)|(?:this|that|the) {_FIGURE})\b",
    re.IGNORECASE,
)
_LOOKS_AHEAD = re.compile(
    r"^(?:imagine|suppose|consider) (?:the following|this|the worst)\b|\b(?:false|fake|hoax) (?:message|story|report)\b"
    r"|\b(?:an?|one|this|following) (?:\w+ )?(?:myth|misconception|allegation|accusation|rumou?r|claim)"
    r"(?: about [\w ]+)?[.:]$"
    r"|\b(?:version of events|told a different story)[.:]$",
    re.IGNORECASE,
)
_CORRECTION_REACH = 3
_LONGEST_COMMENT = 30
_LONGEST_INTRODUCTION = 12


def _corrected(document: Document, number: int, earlier: list[int]) -> int:
    """The earlier sentence that a correction is about: it has the same words, or the same kind of detail."""

    def traits(sentence: int) -> set[str]:
        text = document.text[slice(*document.sentences[sentence])]
        dated = not (WEEKDAYS | MONTHS).isdisjoint(words(text))
        return content_stems(text) | {trait for trait, has in (("#", any(numbers(text))), ("@", dated)) if has}

    own = traits(number)
    return max(reversed(earlier), key=lambda n: len(own & traits(n)))


class CommentLinker(Plain):
    """Gives a sentence's facts the next sentence, or the one before, as a `comment` where it qualifies them."""

    def refine(self, document: Document, facts: list[Fact]) -> list[Fact]:
        comments: dict[int, list[Qualifier]] = {}
        for place, number in enumerate(content := document.content):
            earlier, later = content[max(0, place - _CORRECTION_REACH) : place], content[place + 1 : place + 2]
            comment = qualifier(document.text, "comment", [document.bodies[number]])
            text, size = comment.text, len(comment.text.split())
            if size > _LONGEST_COMMENT:
                continue
            if earlier and _CORRECTS.search(text):
                comments.setdefault(_corrected(document, number, earlier), []).append(comment)
            elif earlier and (_COMMENTS.search(text) or (_LOOKS_BACK.match(text) and _QUALIFIES.search(text))):
                comments.setdefault(earlier[-1], []).append(comment)
            elif later and size <= _LONGEST_INTRODUCTION and _LOOKS_AHEAD.search(text) and " that " not in text:
                comments.setdefault(later[0], []).append(comment)
        return [
            replace(
                fact, qualifiers=[*fact.qualifiers, *(c for c in comments[fact.sentence] if c not in fact.qualifiers)]
            )
            if fact.sentence in comments
            else fact
            for fact in facts
        ]
