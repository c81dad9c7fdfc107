"""A record's evidence and problems, in words."""

from collections.abc import Iterator
from itertools import pairwise

from esr.record import Candidate, Evidence, Fact, Record
from esr.text.spans import offsets, runs
from esr.text.terms import count_words, unwrap


def source_words(record: Record, facts: list[Fact]) -> str:
    """The stretches of the text that the facts stand on, with their places."""
    covered = offsets(span for fact in facts for part in fact.parts for span in (*part.spans, *part.own_spans))
    for (_, end), (start, _) in pairwise(runs(covered)):
        if not any(character.isalnum() for character in record.text[end:start]):
            covered.update(range(end, start))
    return " … ".join(f"“{' '.join(record.text[a:b].split())}” [{a}:{b}]" for a, b in runs(covered))


def _sentence(record: Record, evidence: Evidence) -> Iterator[str]:
    start, end = evidence.span
    facts = record.facts_behind(evidence)
    yield (record.summary or "")[start:end]
    yield from (f"    fact {fact.id}: {fact}" for fact in facts)
    if facts:
        yield f"    source: {source_words(record, facts)}"
    if evidence.documents:
        yield f"    stated in: {', '.join(evidence.documents)}"
    if evidence.fallback:
        yield f"    in the source's own words: {evidence.fallback}"


def why_lost(record: Record, candidate: Candidate, winner: Candidate) -> str:
    if candidate.problems and record.settings.check == "reject":
        return "rejected: " + " ".join(dict.fromkeys(problem.message for problem in candidate.problems))
    if record.settings.words and count_words(candidate.text) > record.settings.words:
        return f"over {record.settings.words} words"
    ours, theirs = candidate.features or {}, winner.features or {}
    differing = [
        f"{name} {ours[name]:.2f} against {theirs[name]:.2f}"
        for name in ours
        if abs(ours[name] - theirs[name]) >= 0.005
    ]
    return f"score {candidate.score:.2f} against {winner.score:.2f}" + (
        f" ({', '.join(differing)})" if differing else ""
    )


def summary(record: Record) -> str:
    """The summary, each sentence's facts and source words, and why the other candidates lost."""
    lines = [record.summary or "", "", "Evidence"]
    for number, evidence in enumerate(record.evidence or [], 1):
        text, *details = _sentence(record, evidence)
        lines += [f"{number:>2}. {text}", *details]
    candidates = record.candidates or []
    winner = min((c for c in candidates if c.text == record.summary), key=lambda c: len(c.problems or []))
    lines += [f"    problem: {problem.message}" for problem in winner.problems or []]
    losers = [candidate for candidate in candidates if candidate is not winner]
    lines += ["", "Other candidates, where they differ"] if losers else []
    for candidate in losers:
        sentences = [candidate.text[slice(*evidence.span)] for evidence in candidate.evidence or []]
        differing = [sentence for sentence in sentences if sentence not in winner.text] or [candidate.text]
        lines += [f"  - {' … '.join(differing)}", f"    {why_lost(record, candidate, winner)}"]
    return "\n".join(lines)


def verdict(record: Record) -> str:
    """Each sentence of a checked summary, with its supporting words or its problems."""
    lines = [f"{'Supported' if record.faithful else 'Not supported'} (support {record.support:.2f})"]
    if not record.evidence:
        lines += [problem.message for problem in record.problems or []]
    for number, evidence in enumerate(record.evidence or [], 1):
        start, end = evidence.span
        problems = [problem for problem in record.problems or [] if start <= problem.span[0] < end]
        lines.append(
            f"{number:>2}. {'FAIL' if problems else 'ok  '} {' '.join((record.summary or '')[start:end].split())}"
        )
        lines += [f"    {problem.kind}: {problem.message}" for problem in problems]
        if facts := record.facts_behind(evidence):
            lines.append(f"    {'nearest' if problems else 'source'}: {source_words(record, facts)}")
    return "\n".join(lines)


def conflicts(record: Record) -> str:
    """The figures on which the documents of a combined record disagree, each in its sentence. Empty if none."""
    lines = []
    for conflict in record.conflicts or []:
        lines.append(f"The sources disagree: {' or '.join(dict.fromkeys(figure.text for figure in conflict.figures))}")
        lines += [f"    {f.document}: {unwrap(record.sentence_text(f.sentence))}" for f in conflict.figures]
    return "\n".join(lines)
