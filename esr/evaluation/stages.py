"""Evaluation by stage: what selection, rewriting and re-ranking each give, and what a perfect one would."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from esr.errors import InputError
from esr.evaluation.metrics import Item, Rouge
from esr.pipeline import Pipeline
from esr.progress import track
from esr.protocols import Selector
from esr.record import Record
from esr.text.draft import drafts


def agreement(given: Iterable[bool], wanted: Iterable[bool]) -> dict[str, float]:
    """How well the facts that were chosen match their labels, in percent."""
    pairs = list(zip(given, wanted, strict=True))
    hits, chosen, positive = (sum(column) for column in zip(*((a and b, a, b) for a, b in pairs)))
    return {
        "accuracy": 100 * sum(a == b for a, b in pairs) / len(pairs),
        "precision": 100 * hits / max(1, chosen),
        "recall": 100 * hits / max(1, positive),
        "F1": 200 * hits / max(1, chosen + positive),
    }


def _joined(record: Record | None) -> str:
    return " ".join(draft.text for draft in drafts(record, record.selected)) if record else ""


def _with_oracle_facts(record: Record, references: Sequence[str], oracle: Selector) -> Record:
    """The record with the best facts selected, free of the user's limits."""
    facts = [replace(fact, pin=False, drop=False) for fact in record.facts or []]
    settings = replace(record.settings, words=None, keep=[], avoid=[])
    ideal = replace(record, settings=settings, facts=facts, candidates=None, meta={"reference": list(references)})
    (scores,) = oracle.score([ideal])
    for fact, score in zip(facts, scores):
        fact.score, fact.selected = score, score > 0.5
    return ideal


def by_stage(
    items: Sequence[Item], rouge: Rouge, rewriter: Pipeline | None
) -> tuple[dict[str, float], dict[str, list[Item]]]:
    """The selector's agreement with greedy labels, and the summaries at each stage under its name."""
    records = [item.record if item.record and item.record.selected else None for item in items]
    if not any(records):
        raise InputError("Evaluation by stage needs records with selected facts, as `esr summarize` writes them.")
    oracle = Pipeline(selector="oracle").stages.get("selector")
    ideal = [record and _with_oracle_facts(record, item.references, oracle) for record, item in zip(records, items)]
    marks = ([bool(f.selected) for r in some if r for f in r.facts or []] for some in (records, ideal))
    texts = {"selected facts, joined": list(map(_joined, records))}
    pools = [[candidate.text for candidate in (record and record.candidates) or []] or [""] for record in records]
    if any(pool[0] for pool in pools):
        texts["rewritten, first candidate"] = [pool[0] for pool in pools]
        texts["final summary"] = [item.summary for item in items]
        texts["best candidate (oracle)"] = [_best(pool, item, rouge) for pool, item in zip(pools, items)]
    texts["oracle facts, joined"] = list(map(_joined, ideal))
    if rewriter:
        chosen = [record for record in ideal if record and record.selected]
        written = track(rewriter.run(chosen, "rewrite"), "Rewriting oracle facts", len(chosen))
        texts["oracle facts, rewritten"] = [next(written).summary or "" if r and r.selected else "" for r in ideal]
    summaries = {name: [i._replace(summary=text) for i, text in zip(items, own)] for name, own in texts.items()}
    return agreement(*marks), summaries


def _best(pool: list[str], item: Item, rouge: Rouge) -> str:
    values = rouge.score([item._replace(summary=text) for text in pool])
    return max(zip(pool, values["rouge1"], values["rouge2"]), key=lambda scored: scored[1] + scored[2])[0]
