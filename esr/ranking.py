"""The last stage: check a record's candidates, add those that can be made of them, and adopt the best."""

from collections.abc import Callable, Sequence
from typing import Any

from esr import screening
from esr.protocols import Checker
from esr.record import Candidate, Record
from esr.text.terms import words


def rerank(
    records: Sequence[Record],
    reranker: Any,
    checker: Callable[[], Checker],
    own_words: Callable[[Record, str | None], Candidate],
) -> None:
    """`checker` loads the check when it is needed, and `own_words` gives the summary where no candidate will do."""
    supports = _screen(records, checker, getattr(reranker, "needs_support", False))
    for record in records:
        candidates, rejects = record.candidates or [], record.settings.check == "reject"
        made = screening.repairs(record) if rejects else []
        record.candidates = candidates + made
        made += reranker.compose(record) if hasattr(reranker, "compose") else []
        allowed = [
            c for c in candidates + made if screening.fits(record, c) and words(c.text) and not (rejects and c.problems)
        ]
        if not allowed:
            problems = [problem for candidate in candidates for problem in candidate.problems or []]
            allowed = [own_words(record, f"No candidate passed the check. {problems[0].message}" if problems else None)]
            made += allowed
        for candidate in made if all(c.support is not None for c in candidates) else []:
            candidate.support = screening.support_of(record, candidate, supports)
        record.candidates = candidates + made
        for candidate, (score, features) in zip(record.candidates, reranker.score(record), strict=True):
            candidate.score, candidate.features = score, features
        record.adopt(max(allowed, key=lambda candidate: candidate.score or 0.0))


def _screen(records: Sequence[Record], checker: Callable[[], Checker], always: bool) -> screening.Supports:
    """Check the candidates. With the check off, only find the evidence that is lacking, unless `always`."""
    checked, unchecked = [], []
    for record in records:
        record.candidates = [c for c in record.candidates or [] if not c.repaired]
        if always or record.settings.check != "off":
            checked += [(record, candidate) for candidate in record.candidates]
        else:
            unchecked += [(record, c) for c in record.candidates if c.evidence is None or c.aligned]
    supports = screening.screen(checked, checker().check) if checked else {}
    if unchecked:
        screening.screen(unchecked, getattr(checker(), "align", checker().check))
    for record in records:
        for candidate in (record.candidates or []) if record.settings.check == "off" else []:
            candidate.problems, candidate.support = [], candidate.support if always else None
    return supports
