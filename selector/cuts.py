"""Whether the words that a draft leaves out of its sentence come away cleanly.

Facts come from a parser, which errs. Punctuation and linking words are a second witness: a stretch that they set off
can go, and any other may be what the rest depends on, as in "is [20 per cent] owned by".
"""

import re
from itertools import pairwise

from esr.record import Fact, Record
from esr.text.draft import Draft
from esr.text.lexicon import COORDINATORS, MONTHS, PREPOSITIONS, RELATIVE_PRONOUNS, SPEECH, WEEKDAYS, word_set
from esr.text.segment import unmarked
from esr.text.spans import runs
from esr.text.terms import words

# These open a phrase of time, place or cause, or a new clause: what stands before them is complete.
_ADJUNCTS = (COORDINATORS | WEEKDAYS) | word_set(
    "after before when while whilst because since until although though so following despite amid during ahead "
    "according in at near across outside throughout last this next yesterday today tonight earlier later "
    "recently including"
)
_LINKS = (COORDINATORS | RELATIVE_PRONOUNS) | word_set(
    "then also however meanwhile though so because after while since as although whereas"
)
_TIMES = WEEKDAYS | MONTHS | word_set("on in this last yesterday today earlier week month year morning evening night")
_LEADS_ON = (COORDINATORS | SPEECH) | word_set("that so because after while whereas")
_DEPENDS = word_set("where when which who whose whom while because although though and or")
_MARK = r"(?:[,;:()\[\]–—]|\s-|-\s|--)"
_OPENS, _CLOSES = re.compile(rf"[\s\"”’']*{_MARK}"), re.compile(rf"(?:{_MARK}|[.!?])[\s\"“”‘’']*$")
_ANNOUNCES = re.compile(r"\s*:|[\s,–—-]*(?:but|yet)\b")
_NEXT_WORDS = re.compile(r"[\"”’']?(?:\s+|(?P<inside>[-@/]))(?P<word>[\"“‘'$£€]?\w+)(?:\s+(?P<then>\w+))?")
_OPEN_RANGE = re.compile(r"\b(?:rang|var[iy])\w* from\b(?!.* to )")
_BARE_GERUND = re.compile(r"\b(?:on|of|in|at|for|from)\s+[a-z]+ing$")  # "We focus on learning [in groups]"
_END_OF_RANGE = re.compile(r"\bto\b")
_RELATIVES = word_set("who which")
_SHORT_OPENING, _REPORTING_REACH = 4, 6


def is_badly_cut(record: Record, draft: Draft) -> bool:
    if not (spans := runs(draft.stated)):
        return False
    text = record.text
    start, end = unmarked(text, record.sentence_span(draft.sentence))
    openings = {a for fact in draft.facts for a, _ in (*fact.subject.own_spans[:1], *fact.relation.spans)}
    tags = {q.own_spans[0][0] for fact in draft.facts for q in fact.qualifiers if q.kind == "attribution" and q.spans}
    subjects = [fact.subject.own_spans for fact in draft.facts if fact.subject.spans]
    for (_, before), (after, _) in pairwise(spans):
        gap = text[before:after]
        if any(own[-1][1] == before for own in subjects) and gap.startswith(" and "):
            return True  # "He [and his wife] take part"
        if _loses_its_pronoun(gap, draft) or (gap.startswith(" ") and _is_half_an_aside(text[start:before], gap)):
            return True
        if not (_ends_well(gap) if after in tags else _is_set_off(gap, after in openings)):
            return True
    rest = text[spans[-1][1] : end]
    if words(draft.text)[:1] == ["there"] and words(rest) and not _OPENS.match(rest):
        return True  # "There was a rise [in March]"
    return not _opens_well(text[start : spans[0][0]], draft) or not _ends_well(rest)


def _loses_its_pronoun(gap: str, draft: Draft) -> bool:
    """Only what is known already can have its relative clause for a main one. Not "A man[, who] had left"."""
    said = words(draft.text)
    lost = _RELATIVES.intersection(words(gap)[-1:]).difference(said)
    return bool(lost) and (said[0] in ("a", "an", "it") or not _OPENS.match(gap))


def _is_half_an_aside(before: str, gap: str) -> bool:
    """ "Carlisle, 2-0 [down at the break, recovered and] led"."""
    return before.count(", ") == 1 and len(words(before.partition(", ")[2])) <= 2 and gap.count(", ") == 1


def _is_set_off(gap: str, before_clause: bool) -> bool:
    """Whether a gap is an aside, a date, an adverbial up to a comma, or the first of two coordinated clauses."""
    items = words(gap)
    if _LINKS.issuperset(items) or _TIMES.issuperset(items):
        return True
    if _CLOSES.search(gap):
        return bool(_OPENS.match(gap)) or (items[0] in _ADJUNCTS - {"last", "this", "next"})
    return before_clause and (
        items[-1] in COORDINATORS or (bool(_OPENS.match(gap)) and items[-1] in _LINKS - {"where", "when"})
    )


def _opens_well(gap: str, draft: Draft) -> bool:
    """Not "[There is much that] we could teach", nor "[He failed] when playing"."""
    if not (items := words(gap)):
        return True
    if len(items) > 1 and not _DEPENDS.isdisjoint(words(draft.text)[:1]):
        return False
    adverbial = len(items) <= _SHORT_OPENING and (len(items) == 1 or items[0] in PREPOSITIONS | _ADJUNCTS)
    reported = items[-1] != "that" or not SPEECH.isdisjoint(items[-_REPORTING_REACH:])
    return adverbial or bool(_CLOSES.search(gap)) or (items[-1] in _LEADS_ON and reported)


def _ends_well(rest: str) -> bool:
    """What follows a colon or a "but" is the point: "She was rushed to hospital [but died the next day]"."""
    return not (words(rest) and _ANNOUNCES.match(rest))


def stops_short(record: Record, fact: Fact, draft: Draft, strict: bool) -> bool:
    """Whether the source goes on with words that the fact may need: at its end, or before a preposition."""
    text, (_, limit) = record.text, record.sentence_span(fact.sentence)
    parts = (fact.relation, fact.object, *(q for q in fact.qualifiers if q.kind == "restriction"))
    spans = sorted(span for part in parts for span in part.own_spans if span >= fact.relation.spans[0])
    if _OPEN_RANGE.search(draft.text) and _END_OF_RANGE.search(text, spans[-1][1], limit):
        return True
    breaks = [end for (_, end), (a, b) in pairwise(spans) if strict and text[a:b].split()[0] in PREPOSITIONS]
    stated = [span for known in draft.facts for part in known.parts for span in part.own_spans]
    return any(
        _needs(fact, following, strict)
        for end in (*breaks, spans[-1][1])
        if (following := _NEXT_WORDS.match(text, end, limit))
        and not any(start < following.end("word") and end < stop for start, stop in stated)
    )


def _needs(fact: Fact, following: re.Match[str], strict: bool) -> bool:
    word, then = following["word"].lower(), (following["then"] or "").lower()
    # A past figure without its year would read as today's.
    undated = word == "in" and then.isdigit() and any(map(str.isdigit, fact.object.text))
    if following["inside"] or (undated and strict):
        return True
    if word == "so" and not then:  # "Lee hopes so."
        return True
    end = following.start()
    if strict and word in PREPOSITIONS and _BARE_GERUND.search(following.string, max(0, end - 30), end):
        return True
    if word in _ADJUNCTS or (word == "on" and (then in WEEKDAYS | MONTHS or then[:1].isdigit())):
        return False
    after_participle = following.string.endswith("ing", 0, end) and word not in PREPOSITIONS
    return strict or not fact.object.text or after_participle
