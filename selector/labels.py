"""Which facts a reference summary calls for."""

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
    facts = (Profile(fact.statement) for fact in record.facts or [])
    return [any(max(fact.rouge1(reference)) > THRESHOLD for reference in wanted) for fact in facts]


def greedy_labels(record: Record) -> list[bool]:
    """Add the fact that raises the mean of ROUGE-1 and ROUGE-2 most, until none does."""
    wanted, index = _references(record), WordIndex(record)
    words = [index.of(fact) for fact in record.facts or []]

    def quality(positions: set[int]) -> float:
        summary = Profile(index.text(positions))
        return sum(summary.mean_f1(reference) for reference in wanted)

    alone = [quality(positions) for positions in words]
    open_ = sorted(range(len(words)), key=lambda i: -alone[i])[:_SHORTLIST]
    chosen, covered, best = set(), set[int](), 0.0
    while open_:
        gains = {i: quality(covered | words[i]) for i in open_}
        # A fact that adds nothing now hardly will later, when the summary is longer still.
        if not (open_ := [i for i in open_ if gains[i] > best]):
            break
        winner = max(open_, key=lambda i: (gains[i], -len(words[i])))
        chosen.add(winner)
        covered, best = covered | words[winner], gains[winner]
    return [i in chosen for i in range(len(words))]
