"""Which facts a reference summary calls for. A reviewer's pin or drop overrides it."""

from esr.errors import RecordError
from esr.reading import references
from esr.record import Record
from esr.text.rouge import Profile

from .words import WordIndex

THRESHOLD = 0.35
_SHORTLIST = 40


def _references(record: Record) -> list[Profile]:
    if not (found := references(record)):
        raise RecordError(f"Record {record.id} has no reference summary. Name its field with --reference-field.")
    return [Profile(reference) for reference in found]


def threshold_labels(record: Record) -> list[bool]:
    """The paper's labels: a fact's ROUGE-1 precision or recall against a reference passes the threshold."""
    wanted = _references(record)

    def passes(statement: Profile) -> bool:
        return any(max(statement.rouge1(reference)) > THRESHOLD for reference in wanted)

    return [fact.pin or (not fact.drop and passes(Profile(fact.statement))) for fact in record.facts or []]


def greedy_labels(record: Record) -> list[bool]:
    """Add the fact that raises the mean of ROUGE-1 and ROUGE-2 most, until none does."""
    wanted, index, facts = _references(record), WordIndex(record), record.facts or []
    words = [index.of(fact) for fact in facts]

    def quality(positions: set[int]) -> float:
        summary = Profile(index.text(positions))
        return sum(summary.mean_f1(reference) for reference in wanted)

    chosen = {i for i, fact in enumerate(facts) if fact.pin}
    covered = {position for i in chosen for position in words[i]}
    best = quality(covered)
    gains = {i: quality(covered | words[i]) for i, f in enumerate(facts) if f.sentence in index.content and not f.drop}
    open_ = sorted(gains, key=lambda i: -gains[i])[:_SHORTLIST]
    # A fact that adds nothing now hardly will later, when the summary is longer still.
    while open_ := [i for i in open_ if gains[i] > best]:
        winner = max(open_, key=lambda i: (gains[i], -len(words[i])))
        chosen.add(winner)
        covered, best = covered | words[winner], gains[winner]
        gains = {i: quality(covered | words[i]) for i in open_}
    return [i in chosen for i in range(len(words))]
