"""Where the documents of a combined record give different figures for the same thing."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from esr.agreement import Claim, Index, topic_stems
from esr.record import Conflict, Figure, Record
from esr.text.lexicon import FUNCTION_WORDS, MONTHS, SPEECH, word_set
from esr.text.terms import Number, numbers, unwrap, words

_LEAD = re.compile(
    r"(?:\b(?P<step>to|by|from)\s+)?"
    r"(?:\b(?:(?P<above>more than|over)|(?P<below>up to|nearly|almost|(?:less|fewer) than)"
    r"|(?P<near>about|around|roughly|approximately|some|estimated)|at least)\s+)?(?P<currency>[$£€¥])?$",
    re.IGNORECASE,
)
_TAIL = re.compile(r"(?P<percent>\s?%|\s+per ?cent)|(?P<nouns>(?:[\s-]+[^\W\d]+){0,2})")
_VAGUE_NUMBERS = word_set("one first second third fourth fifth sixth seventh eighth ninth tenth dozen")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SAME_TOPIC = 0.6
_ROUGHLY = 0.1
_FAR_APART = 10


class _Amount:
    """A figure, with what it measures (`kind`) and the values that it stands for (`low` to `high`)."""

    def __init__(self, record: Record, claim: Claim, number: Number, offset: int) -> None:
        text, (start, end) = record.text, (edge + offset for edge in number.span)
        lead, tail = _LEAD.search(text, max(0, start - 30), start), _TAIL.match(text, end)
        assert lead and tail  # Both match the empty string.
        nouns = list(takewhile(lambda word: word not in FUNCTION_WORDS, words(tail["nouns"] or "")))
        self.claim, self.value, self.step = claim, number.value, (lead["step"] or "").lower()
        self.nouns, self.is_money = topic_stems(" ".join(nouns)), bool(lead["currency"])
        self.kind = lead["currency"] or ("%" if tail["percent"] else _counted(text[start:end], nouns))
        slack = _ROUGHLY if lead["near"] else 0 if self.kind == "year" else _rounding(number.value)
        self.low = number.value * (0.8 if lead["below"] else 1 - slack)
        self.high = number.value * (1.25 if lead["above"] else 1 + slack)
        span = start - self.is_money, tail.end() if tail["percent"] else end
        name = (record.documents or [])[claim.document].name
        self.figure = Figure(unwrap(text[slice(*span)]), span, claim.fact.sentence, name)

    def agrees(self, other: "_Amount") -> bool:
        return self.low <= other.high and other.low <= self.high

    def measures_as(self, other: "_Amount") -> bool:
        ours, theirs = self.claim, other.claim
        steps = {self.step, other.step}
        if self.kind != other.kind or self._is_apart(other) or (len(steps) > 1 and steps != {"", "by"}):
            return False
        if self.is_money and self._priced() & other._priced():
            return True
        shared = ours.stems & theirs.stems
        same_verb = ours.relation & theirs.stems or theirs.relation & ours.stems or not ours.relation | theirs.relation
        same_subject = ours.subject & theirs.stems and theirs.subject & ours.stems
        enough = max(2, _SAME_TOPIC * min(len(ours.stems), len(theirs.stems)))
        return bool(same_verb and same_subject) and len(shared) >= enough and ours.mood[1] == theirs.mood[1]

    def _is_apart(self, other: "_Amount") -> bool:
        """Whether each says what the other does not of place or time, so that they are about two things."""
        pairs = (self.claim, other.claim), (other.claim, self.claim)
        named = [bool(a.names - b.words) for a, b in pairs]
        far = max(self.value, other.value) > _FAR_APART * min(self.value, other.value)
        ours, theirs = (a._setting() for a in (self, other))
        timed = all(a.times - b.times for a, b in pairs) or bool(ours - theirs and theirs - ours)
        return all(named) or (any(named) and far) or timed

    def _setting(self) -> set[float]:
        """The years beside a figure, or the figures beside a year."""
        return {v for v in self.claim.values - {self.value} if self.kind == "year" or _YEAR.fullmatch(f"{v:.0f}")}

    def _priced(self) -> set[str]:
        """The "repair" of "the $3 million repair" and of "the repair costs $3 million"."""
        return self.nouns or (self.claim.subject if "cost" in self.claim.relation else set())


def _counted(figure: str, nouns: list[str]) -> str | None:
    """What a figure without a unit counts. None for a day of the month, a score or "one"."""
    if _YEAR.fullmatch(figure):
        return "year"
    if figure.lower() in _VAGUE_NUMBERS or not MONTHS.isdisjoint(nouns):
        return None
    return "duration" if nouns[:1] in (["year"], ["years"]) else min(topic_stems(" ".join(nouns[:1])), default=None)


def _rounding(value: float) -> float:
    """By what share a figure may have been rounded: "3 million" by more than "3.2 million"."""
    if value < 1000:
        return 0
    last_place = math.floor(math.log10(value)) + 1 - len(f"{value:.0f}".rstrip("0"))
    return min(_ROUGHLY, 0.5 * 10.0**last_place / value)


def _preference(claim: Claim) -> tuple[bool, int]:
    return not SPEECH.isdisjoint(words(claim.fact.relation.text)), -len(claim.words)


def _amounts(record: Record, claims: list[Claim]) -> Iterator[_Amount]:
    """Each figure once, in the fullest fact that holds it without being a report of speech."""
    seen: set[int] = set()
    for claim in sorted((claim for claim in claims if claim.values), key=_preference):
        for start, end in (span for part in claim.parts for span in part.own_spans):
            for number in numbers(record.text[start:end]):
                if start + number.span[0] not in seen:
                    seen.add(start + number.span[0])
                    yield _Amount(record, claim, number, start)


def find_conflicts(record: Record, claims: list[Claim]) -> list[Conflict]:
    amounts = sorted((a for a in _amounts(record, claims) if a.kind), key=lambda amount: amount.figure.span)
    given: dict[tuple[int, str | None], set[float]] = defaultdict(set)
    for amount in amounts:
        given[amount.claim.document, amount.kind].add(amount.value)

    def differ(first: _Amount, second: _Amount) -> bool:
        """A document that gives both figures shows that they are for two things, or that it corrects one."""
        pairs = (first, second), (second, first)
        return not first.agrees(second) and not any(a.value in given[b.claim.document, b.kind] for a, b in pairs)

    index, conflicts, used = Index((a, {f"{a.kind} {s}" for s in a.claim.stems}) for a in amounts), [], set[_Amount]()
    for amount in (amount for amount in amounts if amount not in used):
        near = index.near({f"{amount.kind} {item}" for item in amount.claim.stems})
        rivals = [
            a for a in near if a.claim.document != amount.claim.document and a not in used and amount.measures_as(a)
        ]
        if any(differ(amount, rival) for rival in rivals):
            members = [amount, *(rival for rival in rivals if differ(amount, rival) or amount.agrees(rival))]
            used.update(members)
            conflicts.append(Conflict(sorted((member.figure for member in members), key=lambda figure: figure.span)))
    return conflicts
