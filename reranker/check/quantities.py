"""Numbers, with their units, their bounds and what they count."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from esr.record import Problem
from esr.text.lexicon import word_set
from esr.text.terms import Number, numbers

from .alignment import Comparison, Word, read_words
from .paraphrase import lemma, synonyms

_UNIT_NAMES = {
    "dollars": r"\$|dollars?|usd", "euros": r"€|euros?|eur", "pounds": r"£|pounds?|gbp|lbs?", "yen": r"¥|yen",
    "percent": r"%|per ?cent|pct", "percentage points": r"percentage points?|basis points?", "cents": "cents?",
    "miles": "miles?|mph", "kilometres": "km|kilomet(?:re|er)s?", "metres": "met(?:re|er)s?", "feet": "feet|foot|ft",
    "kilograms": "kg|kilo(?:gram)?s?", "milligrams": "mg|milligrams?", "grams": "g|grams?", "tonnes": "tonnes?|tons?",
    "litres": "lit(?:re|er)s?", "millilitres": "ml", "gallons": "gallons?", "seconds": "seconds",
    "minutes": "minutes?|mins?", "yuan": "yuan",
    "hours": "hours?|hrs?", "days": "days?", "weeks": "weeks?", "months": "months?", "years": "years?|yrs?",
}  # fmt: skip
_UNIT_AFTER = [(name, re.compile(rf"[\s-]*(?:{form})(?![a-z])", re.IGNORECASE)) for name, form in _UNIT_NAMES.items()]
_SYMBOLS = {"$": "dollars", "€": "euros", "£": "pounds", "¥": "yen"}
_BOUNDS = {
    "at most": r"up to|as (?:many|much|long|high) as|(?:less|fewer|no more) than|at most|under|below|maximum of",
    "nearly": r"nearly|almost",
    "at least": r"(?<!no )more than|over|at least|above|exceed\w*|upwards of",
}
_BOUND_BEFORE = [
    (name, re.compile(rf"\b(?:{form})\s+[A-Z]{{0,2}}[$€£¥]?\s?$", re.IGNORECASE)) for name, form in _BOUNDS.items()
]
_RANGE = re.compile(r"\s*(?:%|percent)?\s*(?:to|and|-|–)\s*[$€£¥]?\s?")
_SCORE = re.compile(r"(?: (?:votes?|goals?|points?|games?|sets?) to |[-–])(\w+)")
_IDIOMS = word_set("one first second")
_ROUNDINGS = {"at least": (1, 1.25), "nearly": (0.9, 1), "about": (0.92, 1.08)}
_MEASURES = {*map(lemma, word_set("percent pct cent million billion dollar euro pound year old"))}
_REACH = 3


class _Quantity(NamedTuple):
    number: Number
    text: str
    unit: str | None
    bound: str | None
    step: str | None
    before: list[Word]
    after: list[Word]


def _read(text: str, number: Number) -> _Quantity:
    start, end = number.span
    lead = text[max(0, start - 24) : start]
    unit = _SYMBOLS.get(lead.rstrip()[-1:]) or next((name for name, form in _UNIT_AFTER if form.match(text, end)), None)
    bound = next((name for name, form in _BOUND_BEFORE if form.search(lead)), None)
    step = match[1] if not bound and (match := re.search(r"\b(to|by|from)\s+[$€£¥]?$", lead)) else None
    before, after = read_words(text, max(0, start - 90), start), read_words(text, end, end + 90)
    return _Quantity(number, text[start:end], unit, bound, step, before[::-1], after)


def quantities(comparison: Comparison) -> Iterator[Problem]:
    source, own = comparison.source, list(numbers(comparison.text))
    evidence = {word.start for word in comparison.evidence}
    for number in own:
        ours = _read(comparison.text, number)
        same = [other for other in source.numbers if other.value == number.value]
        if ours.text.lower() in _IDIOMS and (not ours.unit or (not same and ours.text.lower() == "one")):
            continue
        if not same:
            if not (_shares_its_scale(comparison, ours) or _is_fair_rounding(comparison, ours)):
                yield Problem("number", number.span, f"The source does not have the number {ours.text}.")
            continue
        near = [other for other in same if other.span[0] in evidence]
        if comparison.given and not near:
            yield Problem("number", number.span, f"The facts' sentence does not have the number {ours.text}.")
            continue
        faults = [_fault(comparison, ours, _read(source.text, other), own) for other in near or same]
        if all(faults):
            yield Problem("number", number.span, str(faults[0]))


def _shares_its_scale(comparison: Comparison, ours: _Quantity) -> bool:
    """ "5 million to 7 million" and "5 to 7 million" have the same numbers, either way round."""
    digits = re.match(r"[\d.,]*", ours.text)
    ends = [word.end for word in comparison.evidence if digits and word.text == digits[0]]
    opens_range = bool(_RANGE.match(comparison.text, ours.number.span[1])) and ours.text[-1].isdigit()
    return any(opens_range or _RANGE.match(comparison.source.text, end) for end in ends)


def _is_fair_rounding(comparison: Comparison, ours: _Quantity) -> bool:
    """ "more than 500,000" for 572,206. Our own rewrites must have the source's very numbers."""
    about = bool(ours.before) and ours.before[0].folded in ("about", "around", "roughly", "approximately")
    low, high = _ROUNDINGS.get("about" if about else ours.bound or "", (1, 0))
    stated = (n for number in comparison.sentences for n in numbers(comparison.source.record.sentence_text(number)))
    return not comparison.given and any(low * ours.number.value <= n.value <= high * ours.number.value for n in stated)


def _fault(comparison: Comparison, ours: _Quantity, theirs: _Quantity, own: list[Number]) -> str | None:
    if ours.unit and theirs.unit and ours.unit != theirs.unit:
        return f"In the source {ours.text} is in {theirs.unit}, not {ours.unit}."
    if theirs.bound != ours.bound and (
        theirs.bound == "at most"
        or (theirs.bound and ours.bound)
        or (theirs.bound == "nearly" and not comparison.folded & {"about", "around", "near", "nears", "some"})
    ):
        return f"The source says {theirs.bound} {theirs.text}."
    if ours.step and theirs.step and ours.step != theirs.step and ours.unit:
        return f"The source says “{theirs.step} {theirs.text}”, not “{ours.step} {ours.text}”."
    if (other := _other_end(comparison, theirs)) and other.value not in {n.value for n in own} and not ours.bound:
        return f"In the source {theirs.text} is only one end of a range."
    if comparison.given and (score := _SCORE.match(comparison.source.text, theirs.number.span[1])):
        against = next(numbers(score[1]), None)
        if against and against.span[0] == 0 and against.value not in {n.value for n in own} and not theirs.step:
            return f"In the source {theirs.text} stands against {score[1]}."
    is_age = (
        comparison.text[: ours.number.span[0]].endswith(", ")
        and comparison.text[ours.number.span[1] :].lstrip()[:1] == ","
    )
    if not re.fullmatch(r"(19|20)\d\d", ours.text) and not is_age and (taken := _misplaced(comparison, ours, theirs)):
        return f"In the source “{taken.text}” goes with another number than {ours.text}."
    return None


def _other_end(comparison: Comparison, theirs: _Quantity) -> Number | None:
    """The other number of "between 6 and 9" or "6 to 9"; "rose from 6 to 9" is no range."""
    text, found = comparison.source.text, comparison.source.numbers
    position = found.index(theirs.number)
    for low, high in zip(found[max(0, position - 1) : position + 1], found[max(1, position) : position + 2]):
        gap, lead = text[low.span[1] : high.span[0]], text[max(0, low.span[0] - 24) : low.span[0]].lower()
        if not _RANGE.fullmatch(gap) or low.value >= high.value or gap.strip() in ("-", "–"):
            continue
        if "between" in lead if "and" in gap else "from" not in lead or "anywhere" in lead or "rang" in lead:
            return high if low == theirs.number else low
    return None


def _neighbours(quantity: _Quantity) -> list[Word]:
    """The nearest content word on each side of a number, the one after it first."""
    sides = (takewhile(lambda w: not any(numbers(w.text)), side[:_REACH]) for side in (quantity.after, quantity.before))
    nearest = (next((word for word in side if word.content and word.lemma not in _MEASURES), None) for side in sides)
    return [word for word in nearest if word]


def _misplaced(comparison: Comparison, ours: _Quantity, theirs: _Quantity) -> Word | None:
    """A word next to the claim's number that the source has next to a different one, and not this."""
    source = comparison.source
    spans = [source.record.sentence_span(number) for number in comparison.sentences]
    others = (n for n in source.numbers if n.value != ours.number.value and any(a <= n.span[0] < b for a, b in spans))
    rivals = [_read(source.text, number) for number in others]
    rivals = [rival for rival in rivals if rival.unit == theirs.unit and rival.text.lower() not in _IDIOMS]
    close, own = {word.lemma for word in _neighbours(theirs)}, _neighbours(ours)
    if own and not ours.unit and close & synonyms(own[0].lemma):
        return None
    for word in own:
        same = synonyms(word.lemma)
        taken = same.isdisjoint(close) and any(w.lemma in same for rival in rivals for w in _neighbours(rival))
        if taken and (ours.unit or same.isdisjoint(w.lemma for w in theirs.after[:_REACH])):
            return None if _is_step(theirs, rivals) else word
    return None


def _is_step(theirs: _Quantity, rivals: list[_Quantity]) -> bool:
    """ "Profit rose to 5 from 4": both numbers belong to one thing."""
    return theirs.step is not None and any(rival.step for rival in rivals)
