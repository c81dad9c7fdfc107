"""Running the check over candidates and summaries, and repairing candidates that fail it."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeAlias

from msgspec.structs import replace

from esr.protocols import Claim, Verdict
from esr.record import Candidate, Evidence, Problem, Record
from esr.text.draft import assemble, drafts
from esr.text.segment import split_sentences
from esr.text.terms import count_words

# Each checked sentence's support, by its record's identity and its text.
Supports: TypeAlias = dict[tuple[int, str], float]


def screen(pairs: Sequence[tuple[Record, Candidate]], check: Callable[[list[Claim]], list[Verdict]]) -> Supports:
    """Give each candidate its problems and support, and evidence if it was not written from facts."""
    for _, candidate in pairs:
        if candidate.evidence is None or candidate.aligned:
            candidate.evidence = [Evidence(span, [], None) for span in split_sentences(candidate.text)]
            candidate.aligned = True
    claims = [
        Claim(record, candidate.text[slice(*evidence.span)], tuple(evidence.facts))
        for record, candidate in pairs
        for evidence in candidate.evidence or []
    ]
    verdicts = check(claims)
    remaining = iter(verdicts)
    for _, candidate in pairs:
        _apply(candidate, list(islice(remaining, len(candidate.evidence or []))))
    return {(id(claim.record), claim.sentence): verdict.support for claim, verdict in zip(claims, verdicts)}


def support_of(record: Record, candidate: Candidate, supports: Supports) -> float:
    """That of the weakest sentence of a candidate put together after the check. One not checked is the source's."""
    sentences = (candidate.text[slice(*evidence.span)] for evidence in candidate.evidence or [])
    return min((supports.get((id(record), sentence), 1.0) for sentence in sentences), default=0.0)


def _apply(candidate: Candidate, verdicts: list[Verdict]) -> None:
    candidate.support = min((verdict.support for verdict in verdicts), default=0.0)
    candidate.problems = [] if verdicts else [Problem("empty", (0, 0), "The summary is empty.")]
    for evidence, verdict in zip(candidate.evidence or [], verdicts):
        evidence.facts = evidence.facts or verdict.facts
        shift = evidence.span[0]
        candidate.problems += [replace(p, span=(p.span[0] + shift, p.span[1] + shift)) for p in verdict.problems]


def fits(record: Record, candidate: Candidate) -> bool:
    return record.settings.words is None or count_words(candidate.text) <= record.settings.words


def problems_of(candidate: Candidate, evidence: Evidence) -> list[Problem]:
    return [p for p in candidate.problems or [] if evidence.span[0] <= p.span[0] < evidence.span[1]]


def repairs(record: Record) -> list[Candidate]:
    """New candidates, in which each failing sentence gives way to the best rewrite of its facts that passed.

    Where none passed, the sentence is the draft: the source's own words.
    """
    candidates, style = [c for c in record.candidates or [] if not c.aligned], record.settings.style
    own = {tuple(draft.ids): draft.text for draft in drafts(record, record.selected)}
    passed: dict[tuple[int, ...], tuple[str, str | None]] = {}
    reasons: dict[tuple[int, ...], str] = {}
    for candidate in candidates:
        for evidence in candidate.evidence or []:
            if problems := problems_of(candidate, evidence):
                reasons.setdefault(tuple(evidence.facts), problems[0].message)
            else:
                passed.setdefault(tuple(evidence.facts), (candidate.text[slice(*evidence.span)], evidence.fallback))
    made: dict[str, Candidate] = {}
    for candidate in candidates:
        if not candidate.problems or [tuple(e.facts) for e in candidate.evidence or []] != list(own) or not own:
            continue
        sentences = []
        for evidence in candidate.evidence or []:
            key = tuple(evidence.facts)
            text, fallback = candidate.text[slice(*evidence.span)], evidence.fallback
            if problems_of(candidate, evidence):
                text, fallback = passed.get(key) or (own[key], f"No rewrite passed the check. {reasons[key]}")
            sentences.append((text, evidence.facts, fallback))
        repair = replace(assemble(sentences, style), likelihood=candidate.likelihood, problems=[], repaired=True)
        if fits(record, repair) and all(repair.text != other.text or other.problems for other in candidates):
            made.setdefault(repair.text, repair)
    return list(made.values())


def own_words(record: Record, reason: str) -> Candidate:
    """The selected facts as a summary, when no candidate will do."""
    sentences = ((d.text, d.ids, reason) for d in drafts(record, record.selected))
    return replace(assemble(sentences, record.settings.style), problems=[], repaired=True)
