"""The tables of docs/paper.md, from the summaries that benchmarks/paper.py has written so far."""

from statistics import fmean

from common import table

from esr.evaluation.metrics import DUC, Item, Rouge, Shape, mean_scores
from esr.evaluation.statistics import paired_test
from esr.reading import references
from esr.record import Record

SPLITS = {"test": "gigaword/test", "duc": "duc2004/test", "validation": "gigaword/validation"}
SYSTEMS = {
    "e2e": "End to end",
    "e2e-six": "End to end, re-ranking 6 beams",
    "paper": "The paper's method",
    "default": "Ours, default settings",
    "checked": "Ours on all pairs, with the check",
    "ours": "Ours on all pairs, no check, no re-ranking",
    "six": "The same, re-ranking 6 beams",
    "both": "The same, re-ranking 6 beams and 6 of the end-to-end model",
    "beams": "The same, re-ranking 20 beams",
    "samples": "The same, re-ranking 32 samples",
    "mixed": "The same, re-ranking 6 beams and 32 samples",
    "ensemble": "The same, with the end-to-end model's candidates too",
    "transfer": "Ours on all pairs, starting from the shipped rewriter",
    "transfer-six": "The same, re-ranking 6 beams",
    "e2e-mixed": "End to end, re-ranking 6 beams and 32 samples",
    "shipped": "Shipped models, never trained on Gigaword",
}
REDDIT = {
    "e2e": "End to end",
    "joined": "Reddit selector, facts joined",
    "reddit-headlines": "Reddit selector, Gigaword rewriter",
    "reddit-reddit": "Reddit selector, Reddit rewriter",
    "reddit-1k": "Reddit selector, rewriter on 1,000 Gigaword headlines",
    "100-headlines": "Selector on 100 Reddit posts, Gigaword rewriter",
    "all-headlines": "Gigaword selector, Gigaword rewriter",
}
ABLATIONS = {
    "span-greedy": "Span selector, greedy labels",
    "span-threshold": "Threshold labels",
    "pair-greedy": "Pair selector",
    "clause": "One extractor (clause)",
    "unmerged": "No merging",
}
_ROUGES = ("rouge1", "rouge2", "rougeL")
_HEADER = [
    "System",
    "Texts",
    "ROUGE-1",
    "ROUGE-2",
    "ROUGE-L",
    "Words",
    "Novel bigrams, %",
    "ROUGE-1 against the first row",
    "p",
]


def _items(lab, split, step):
    pairs = zip(lab.rows(split), lab.summaries(step))
    return [Item(own["summary"], references(Record.new("", 0, row)), row["text"]) for row, own in pairs]


def _compare(lab, title, split, systems, pattern, rouge, more_header=(), more=lambda step: ()):
    """One table of the `systems` whose step, named by `pattern`, is done."""
    rows, first = [], None
    for key, label in systems.items():
        if lab.summaries(step := pattern.format(key)):
            items = _items(lab, split, step)
            values, shape = rouge.score(items), mean_scores(items, Shape())
            first = first or values["rouge1"]
            gap = paired_test(values["rouge1"][: len(first)], first[: len(items)])
            test = (f"{gap.mean:+.1f} ({gap.low:+.1f} to {gap.high:+.1f})", f"{gap.p:.3f}") if rows else ("", "")
            scores = (fmean(values[name]) for name in _ROUGES)
            rows.append((label, len(items), *scores, shape["words"], shape["novel2"], *test, *more(step)))
    print(f"\n{title}\n")
    table([*_HEADER, *more_header], rows)


def report(lab):
    def faithfulness(step):
        share = lab.figures(f"{step}.judged")
        return "" if share is None else share, 100 * fmean(row["fallback"] for row in lab.summaries(step))

    def ceiling(step):
        found = lab.figures(f"{step}.stages")
        return (found["selector"]["F1"], found["stages"]["oracle facts, joined"]["rouge1"]) if found else ("", "")

    _compare(lab, "Gigaword validation", SPLITS["validation"], SYSTEMS, "{}.validation", Rouge())
    judged = ["Unsupported (model-judged), %", "Fallback, %"]
    _compare(lab, "Gigaword test", SPLITS["test"], SYSTEMS, "{}.test", Rouge(), judged, faithfulness)
    if (share := lab.figures("rows.test.judged")) is not None:
        print(f"\nThe judge finds {share:.1f}% of the references unsupported.")
    _compare(lab, "DUC-2004, recall at 75 bytes", SPLITS["duc"], SYSTEMS, "{}.duc", DUC)
    _compare(lab, "Reddit TIFU", "reddit_tifu/test", REDDIT, "reddit.{}", Rouge())
    ceilings = ["F1 against greedy labels", "Oracle's ROUGE-1"]
    _compare(lab, "Ablations, facts joined", SPLITS["test"], ABLATIONS, "ablation.{}", Rouge(), ceilings, ceiling)
    for key in ("ours", "paper"):
        if found := lab.figures(f"{key}.test.stages"):
            selector = ", ".join(f"{name} {value:.1f}" for name, value in found["selector"].items())
            print(f"\n{SYSTEMS[key]}, by stage. The selector against greedy labels: {selector}.\n")
            table(["Stage", *_HEADER[2:5]], ((n, *map(own.get, _ROUGES)) for n, own in found["stages"].items()))
