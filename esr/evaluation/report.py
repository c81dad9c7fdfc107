"""The result of an evaluation: means with intervals and signatures, as JSON's values or as tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from esr.evaluation.metrics import NAMES, Item, Metric, Rouge, Shape, Values, mean_scores
from esr.evaluation.stages import by_stage
from esr.evaluation.statistics import CONFIDENCE, RESAMPLES, interval, paired_test
from esr.pipeline import Pipeline

Report = dict[str, Any]


def _measured(items: Sequence[Item], metrics: Sequence[Metric], seed: int) -> tuple[Values, Report]:
    values: Values = {}
    signatures: dict[str, str] = {}
    for metric in metrics:
        values |= (own := metric.score(items))
        signatures |= dict.fromkeys(own, metric.signature(items))
    return values, {
        **{name: fmean(own) for name, own in values.items()},
        "texts": len(items),
        "empty": sum(not item.summary.strip() for item in items),
        "signature": signatures["rouge1"],
        "signatures": signatures,
        "intervals": {name: interval(own, seed)[1:] for name, own in values.items()},
    }


def evaluate(
    items: Sequence[Item],
    baselines: Mapping[str, Sequence[Item]] | None = None,
    rouge: Rouge | None = None,
    more: Sequence[Metric] = (),
    seed: int = 0,
) -> Report:
    """A system's scores, and its paired test against each baseline. All have the same texts in the same order."""
    metrics: list[Metric] = [rouge or Rouge(), Shape(), *more]
    values, report = _measured(items, metrics, seed)
    report["statistics"] = f"interval:bootstrap-{CONFIDENCE:.0%}|test:permutation|resamples:{RESAMPLES}|seed:{seed}"
    for name, own in (baselines or {}).items():
        theirs, baseline = _measured(own, metrics, seed)
        tests = {
            score: paired_test(values[score], theirs[score], seed)._asdict() for score in values if score in theirs
        }
        report.setdefault("baselines", {})[name] = {**baseline, "differences": tests}
    return report


def evaluate_stages(items: Sequence[Item], rouge: Rouge, rewriter: Pipeline | None = None) -> Report:
    selector, summaries = by_stage(items, rouge, rewriter)
    return {"selector": selector, "stages": {name: mean_scores(own, rouge) for name, own in summaries.items()}}


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The lines of a Markdown table."""
    yield f"| {' | '.join(header)} |\n|{'---|' * len(header)}"
    for row in rows:
        yield f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |"


def as_text(report: Report) -> str:
    scores = ((NAMES[name], report[name], f"{a:.2f} to {b:.2f}") for name, (a, b) in report["intervals"].items())
    blocks = [table([f"{report['texts']:,} texts", "Mean", f"{CONFIDENCE:.0%} interval"], scores)]
    for name, baseline in report.get("baselines", {}).items():
        rows = [
            (
                NAMES[score],
                baseline[score],
                f"{d['mean']:+.2f}",
                f"{d['low']:+.2f} to {d['high']:+.2f}",
                f"{d['p']:.3f}",
            )
            for score, d in baseline["differences"].items()
        ]
        blocks.append(table([f"Against {name}", "Its mean", "Difference", f"{CONFIDENCE:.0%} interval", "p"], rows))
    if stages := report.get("stages"):
        blocks.append(table(["Selected facts against greedy labels", "%"], report["selector"].items()))
        header = ["Stage", *(NAMES[name] for name in next(iter(stages.values())))]
        blocks.append(table(header, ((name, *means.values()) for name, means in stages.items())))
    blocks.append(iter(dict.fromkeys([*report["signatures"].values(), report["statistics"]])))
    return "\n\n".join("\n".join(block) for block in blocks)
