"""A record's evidence as HTML: the one renderer of the page, the report and the notebook.

Texts are cut at their spans here, where offsets count code points, so no script ever handles an offset. The result
reads without scripts and without styles: marked source words carry the number of the sentence that they support.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from msgspec.structs import replace

from esr.explain import why_lost
from esr.record import Candidate, Evidence, Fact, Problem, Record, Span
from esr.text.terms import count_words

ASSETS = Path(__file__).parent / "assets"
templates = Environment(
    loader=FileSystemLoader(ASSETS),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals["count_words"] = count_words


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


class Piece(NamedTuple):
    """A stretch of text, and the keys of all the spans that cover it."""

    text: str
    keys: list[int]
    end: int


def pieces(text: str, within: Span, spans: Iterable[tuple[int, Span]]) -> Iterator[Piece]:
    """`within`, cut wherever one of the keyed spans starts or ends."""
    start, end = within
    inside = [(key, max(a, start), min(b, end)) for key, (a, b) in spans if a < end and b > start]
    for low, high in pairwise(sorted({start, end, *(edge for _, a, b in inside for edge in (a, b))})):
        yield Piece(text[low:high], sorted({key for key, a, b in inside if a <= low < b}), high)


def _stretches(record: Record, fact: Fact) -> list[Span]:
    """A fact's source words, a pronoun's antecedent included, joined across white space."""
    joined: list[Span] = []
    for start, end in sorted({span for part in fact.parts for span in (*part.spans, *part.own_spans)}):
        if joined and not record.text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _winner(record: Record) -> Candidate | None:
    same = (candidate for candidate in record.candidates or [] if candidate.text == record.summary)
    return min(same, key=lambda candidate: len(candidate.problems or []), default=None)


def problems(record: Record) -> list[Problem]:
    """What `check` found in the summary, or else what `--check flag` let through."""
    winner = _winner(record)
    return ((winner and winner.problems) or []) if record.problems is None else record.problems


class Status(NamedTuple):
    """How far a record can be trusted. The lower the rank, the sooner someone should look."""

    rank: int
    tone: str
    label: str

    def __str__(self) -> str:
        """With a sign, so that the tone is not told by colour alone."""
        return {"good": "✓ ", "warn": "! ", "bad": "✕ "}.get(self.tone, "") + self.label


def status(record: Record) -> Status:
    if record.error:
        return Status(2, "bad", "Failed")
    if found := problems(record):
        return Status(0, "bad", f"{len(found)} problem{'s' * (len(found) > 1)}")
    if record.faithful is False:
        return Status(0, "bad", "Not supported")
    if record.conflicts:
        return Status(1, "warn", "Figures conflict")
    if record.fallback:
        return Status(1, "warn", "Fallback")
    if record.faithful:
        return Status(4, "good", "Supported")
    winner = _winner(record)
    if winner and winner.problems is not None and record.settings.check != "off":
        return Status(4, "good", "Passed the check")
    return Status(3, "plain", "No summary" if record.summary is None else "Not checked")


def _sentences(record: Record, evidence: list[Evidence]) -> Iterator[dict[str, Any]]:
    found = problems(record)
    for entry in evidence:
        start, end = entry.span
        own = [problem for problem in found if start <= problem.span[0] < max(end, start + 1)]
        yield {
            "pieces": pieces(record.summary or "", entry.span, enumerate(problem.span for problem in own)),
            "facts": record.facts_behind(entry),
            "problems": own,
            "fallback": entry.fallback,
            "documents": entry.documents,
        }


def _source(record: Record, shown: list[Fact], evidence: list[Evidence]) -> Iterator[dict[str, Any]]:
    """Each source sentence in pieces, with what lies before it, and the numbers of the sentences that it supports."""
    spans = record.sentences or [(0, len(record.text))]
    stretches = {fact.id: _stretches(record, fact) for fact in shown}
    waiting = sorted(((span, key) for key, own in stretches.items() for span in own), reverse=True)
    facts, numbers = defaultdict(list), defaultdict(list)
    for fact in shown:
        facts[fact.sentence].append(fact)
    for number, entry in enumerate(evidence, 1):
        ends = sorted((end, fact.sentence) for fact in record.facts_behind(entry) for _, end in stretches[fact.id])
        for end in {sentence: end for end, sentence in ends}.values():
            numbers[end].append(number)
    names = {bisect_left(spans, (document.span[0],)): document.name for document in record.documents or []}
    done, keyed = 0, list[tuple[int, Span]]()
    for position, (start, end) in enumerate(spans):
        start, end = max(start, done), max(end, done)
        keyed = [pair for pair in keyed if pair[1][1] > start]
        while waiting and waiting[-1][0][0] < end:
            span, key = waiting.pop()
            keyed.append((key, span))
        cut = [(piece, numbers.get(piece.end, [])) for piece in pieces(record.text, (start, end), keyed)]
        yield {"before": record.text[done:start], "name": names.get(position), "pieces": cut, "facts": facts[position]}
        done = end
    yield {"before": record.text[done:], "name": None, "pieces": [], "facts": []}


def _differences(candidate: Candidate, winner: Candidate) -> list[list[Piece]]:
    """The sentences that the winner lacks or that have a problem. Key 0 marks a new word, and key 1 a problem."""
    tokens = list(re.finditer(r"\w+", candidate.text))
    matcher = SequenceMatcher(None, re.findall(r"\w+", winner.text), [token[0] for token in tokens])
    new = [(a, b - 1) for change, _, _, a, b in matcher.get_opcodes() if change in ("insert", "replace")]
    marks = [(0, (tokens[first].start(), tokens[last].end())) for first, last in new]
    marks += [(1, problem.span) for problem in candidate.problems or []]
    spans = [entry.span for entry in candidate.evidence or []]
    differing = [
        (start, end)
        for start, end in spans
        if candidate.text[start:end] not in winner.text or any(start <= span[0] < end for _, span in marks)
    ]
    return [list(pieces(candidate.text, span, marks)) for span in differing or [(0, len(candidate.text))]]


def _candidates(record: Record) -> Iterator[dict[str, Any]]:
    """The winner, then the others by score."""
    winner = _winner(record)
    if winner is None or winner.score is None:
        return
    scored = [candidate for candidate in record.candidates or [] if candidate.score is not None]
    ranges: dict[str, tuple[float, float]] = {}
    for name, value in (item for candidate in scored for item in (candidate.features or {}).items()):
        low, high = ranges.get(name, (0.0, 0.0))
        ranges[name] = min(low, 1.1 * value), max(high, value)
    for candidate in sorted(scored, key=lambda c: (c is not winner, -(c.score or 0.0))):
        yield {
            "won": candidate is winner,
            "rejected": bool(candidate.problems) and record.settings.check == "reject",
            "sentences": _differences(candidate, winner),
            "score": candidate.score,
            "why": why_lost(record, replace(candidate, features=None), winner),  # The bars compare the features.
            "features": [(name, value, *ranges[name]) for name, value in (candidate.features or {}).items()],
        }


def render(record: Record, editable: bool = False) -> str:
    """The summary beside its source. With `editable`, every fact is listed, with buttons to pin and drop it."""
    evidence = record.evidence or ([Evidence((0, len(record.summary)), [], None)] if record.summary else [])
    facts = record.facts or []
    used = {id for entry in evidence for id in entry.facts}
    listed = [fact for fact in facts if fact.id not in used and (fact.pin or fact.drop or record.summary is None)]
    shown = facts if editable else [*(fact for fact in facts if fact.id in used), *listed]
    context: Mapping[str, Any] = {
        "sentences": list(_sentences(record, evidence)),
        "source": _source(record, shown, evidence),
        "candidates": list(_candidates(record)),
        "status": status(record),
        "used": used,
        "dropped": {fact.id for fact in facts if fact.drop},
        "listed": listed,
        "problems": problems(record),
    }
    return templates.get_template("evidence.html").render(context, record=record, editable=editable)


def notebook(record: Record) -> str:
    """`render` with its styles. Notebooks may run no scripts, so style rules light up the source words."""
    groups = [ids for entry in record.evidence or [] if (ids := [int(f.id) for f in record.facts_behind(entry)])]
    return templates.get_template("notebook.html").render(groups=groups, view=render(record))
