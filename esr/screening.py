"""Running the check over candidates and summaries, and repairing candidates that fail it."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from esr.protocols import Checker, Claim, Verdict
from esr.record import Candidate, Evidence, Problem, Record
from esr.text.draft import assemble, drafts
from esr.text.segment import split_sentences
from esr.text.terms import count_words


def screen(pairs: Sequence[tuple[Record, Candidate]], checker: Checker) -> list[float]:
    """Give each candidate its problems, and evidence if it came without. Returns each one's support."""
    for _, candidate in pairs:
        if candidate.evidence is None:
            candidate.evidence = [Evidence(span, [], None) for span in split_sentences(candidate.text)]
    claims = [
        Claim(record, candidate.text[slice(*evidence.span)], tuple(evidence.facts))
        for record, candidate in pairs
        for evidence in candidate.evidence or []
    ]
    verdicts, supports = iter(checker.check(claims)), []
    for record, candidate in pairs:
        own = list(islice(verdicts, len(candidate.evidence or [])))
        _apply(record, candidate, own)
        supports.append(min((verdict.support for verdict in own), default=0.0))
    return supports


def _apply(record: Record, candidate: Candidate, verdicts: list[Verdict]) -> None:
    candidate.problems = [] if verdicts else [Problem("empty", (0, 0), "The summary is empty.")]
    for evidence, verdict in zip(candidate.evidence or [], verdicts):
        evidence.facts = evidence.facts or verdict.facts
        shift = evidence.span[0]
        candidate.problems += [replace(p, span=(p.span[0] + shift, p.span[1] + shift)) for p in verdict.problems]


def fits(record: Record, candidate: Candidate) -> bool:
    return record.settings.words is None or count_words(candidate.text) <= record.settings.words


def _problems_of(candidate: Candidate, evidence: Evidence) -> list[Problem]:
    return [p for p in candidate.problems or [] if evidence.span[0] <= p.span[0] < evidence.span[1]]


def repairs(record: Record) -> list[Candidate]:
    """New candidates, in which each failing sentence gives way to the best rewrite of its facts that passed.

    Where none passed, the sentence is the draft: the source's own words.
    """
    candidates, style = record.candidates or [], record.settings.style
    own = {tuple(draft.ids): draft.text for draft in drafts(record, record.selected)}
    passed: dict[tuple[int, ...], tuple[str, str | None]] = {}
    reasons: dict[tuple[int, ...], str] = {}
    for candidate in candidates:
        for evidence in candidate.evidence or []:
            if problems := _problems_of(candidate, evidence):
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
            if _problems_of(candidate, evidence):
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
