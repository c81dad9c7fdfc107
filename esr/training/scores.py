"""What training changed: the ROUGE of held-out texts with the model before it and after it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from esr.evaluation.metrics import NAMES, Item, mean_scores
from esr.pipeline import Pipeline
from esr.progress import track
from esr.reading import references
from esr.record import Record

_MOST_TEXTS = 200


def side_by_side(before: Mapping[str, float], after: Mapping[str, float]) -> dict[str, float]:
    moments = {"before": before, "after": after}
    return {f"validation {name} {moment}": own[name] for name in after for moment, own in moments.items()}


def _unreviewed(record: Record) -> Record:
    """The record as its text and facts alone. Its pins and choices would give the answer away."""
    facts = record.facts and [replace(f, score=None, selected=None, pin=False, drop=False) for f in record.facts]
    return replace(record, facts=facts, candidates=None)


def rouge_change(held_out: Sequence[Record], before: Pipeline, after: Pipeline) -> dict[str, float]:
    """The ROUGE of each pipeline's first candidate. A record that fails counts as an empty summary."""
    if not (records := [_unreviewed(record) for record in held_out if references(record)][:_MOST_TEXTS]):
        return {}

    def scores(pipeline: Pipeline) -> dict[str, float]:
        written = track(pipeline.run(records, "rewrite"), "Scoring held-out texts", len(records))
        means = mean_scores([Item(record.summary or "", references(record)) for record in written])
        return {NAMES[name]: means[name] for name in ("rouge1", "rouge2", "rougeL")}

    return side_by_side(scores(before), scores(after))
