"""The experiments of "Extract, Select and Rewrite" with base-sized models. Run it again to resume.

python benchmarks/paper.py SHARED WORK [--workers N] [--only STEP] [--pairs N] [--limit N] [--report]
"""

import argparse
import os
import sys
from pathlib import Path

from paper_lab import Lab
from paper_report import SPLITS, report
from steps import needed, run_steps

SHARDS = 4
SELECTING = "--batch-tokens 4096 --epochs 2"
WRITING = "--batch-tokens 6000 --epochs 3 --rate 1e-3"
UNPAIRED = "--mode unpaired --text-field summary"
TESTS = ("test", "duc")


def gigaword(lab, models):
    """The end-to-end model and ours, both on all pairs. The longest chain of steps comes first."""
    rows, facts, chosen = ([f"{kind}.{n}" for n in range(SHARDS)] for kind in ("rows", "facts", "chosen"))
    yield from (lab.copy(name, "gigaword/train", slice(n, None, SHARDS)) for n, name in enumerate(rows))
    yield from (lab.copy(f"rows.{name}", split) for name, split in SPLITS.items())
    yield from (lab.run(name, source, "extract", style="headline") for name, source in zip(facts, rows))
    # The rewriter learns from the choices of a selector that has not seen most of its texts.
    yield lab.train("selector.span-greedy", facts[:1], f"--base {models.small} {SELECTING}")
    yield from (lab.run(name, source, "select", selector="selector.span-greedy") for name, source in zip(chosen, facts))
    yield lab.train("rewriter.all", chosen, f"--base {models.seq2seq} --facts selected --pairs all {WRITING}")
    yield lab.train("selector.all", facts, f"--base {models.encoder} {SELECTING}")
    yield lab.train("rewriter.e2e", rows, f"--base {models.seq2seq} --mode text --style headline {WRITING}")
    for split in SPLITS:
        yield lab.run(f"facts.{split}", f"rows.{split}", "extract", style="headline")
        yield lab.run(f"chosen.{split}", f"facts.{split}", "select", selector="selector.all")
        yield lab.run(f"e2e.{split}", f"facts.{split}", "rewrite", rewriter="rewriter.e2e", candidates=6)
        yield lab.run(f"ours.{split}", f"chosen.{split}", "rewrite", rewriter="rewriter.all", candidates=6)


def pools(lab):
    """Wider pools of candidates, each with a re-ranker that is fitted on the validation split."""
    sampling = {"candidates": 32, "decoding": "nucleus"}
    ways = {
        "samples": ("rewriter.all", sampling),
        "beams": ("rewriter.all", {"candidates": 20}),
        "e2e-samples": ("rewriter.e2e", sampling),
    }
    for name, (rewriter, search) in ways.items():
        for split in SPLITS:
            yield lab.run(f"pool-{name}.{split}", f"chosen.{split}", "rewrite", False, rewriter=rewriter, **search)


def reranked(lab, name, *parts):
    for split in SPLITS:
        yield lab.pool(f"all-{name}.{split}", *(f"{part}.{split}" for part in parts))
    yield lab.train(f"reranker.{name}", [f"all-{name}.validation"], "--task headline")
    for split in SPLITS:
        yield lab.run(f"{name}.{split}", f"all-{name}.{split}", "rerank", reranker=f"reranker.{name}", check="off")


def transfer(lab):
    """The shipped rewriter, which has seen other headlines, trained on in place of the base model."""
    yield lab.train(
        "rewriter.transfer", [f"chosen.{n}" for n in range(SHARDS)], f"--facts selected --pairs all {WRITING}"
    )
    yield from (lab.run(f"transfer.{s}", f"chosen.{s}", "rewrite", rewriter="rewriter.transfer") for s in SPLITS)


def checked(lab, models):
    """The default settings: a rewriter that learned only from supported pairs, and the check."""
    options = f"--base {models.seq2seq} --batch-tokens 2000"
    yield lab.train("rewriter.supported", ["facts.0", "facts.1"], options)
    for split in TESTS:
        yield lab.run(f"default.{split}", f"chosen.{split}", "rerank", rewriter="rewriter.supported")
        yield lab.run(f"checked.{split}", f"ours.{split}", "rerank")


def papers_method(lab, models):
    yield lab.train("selector.paper", ["facts.0"], f"--base {models.encoder} --model pair {SELECTING}")
    options = f"--base {models.seq2seq} {UNPAIRED} --style headline --batch-tokens 2000"
    yield lab.train("rewriter.headlines", ["rows.0", "rows.1"], options)
    stages = {"selector": "selector.paper", "rewriter": "rewriter.headlines"}
    yield from (lab.run(f"paper.{split}", f"facts.{split}", "rewrite", **stages) for split in TESTS)


def reddit(lab, models):
    """The paper's table 4: its unpaired rewriters, under selectors of either domain."""
    yield lab.copy("rows.reddit", "reddit_tifu/train")
    yield lab.copy("rows.reddit-100", "reddit_tifu/train", slice(100))
    yield lab.copy("rows.reddit-test", "reddit_tifu/test")
    yield lab.copy("rows.1k", "gigaword/train", slice(0, 30_000, 30))
    yield lab.run("facts.reddit-test", "rows.reddit-test", "extract")
    yield lab.train("selector.reddit", ["rows.reddit"], f"--base {models.small} --batch-tokens 3000 --epochs 3")
    few = f"--base {models.seq2seq} {UNPAIRED} --batch-tokens 800 --epochs 3"
    yield lab.train("rewriter.reddit", ["rows.reddit"], few)
    options = f"--base {models.seq2seq} --mode text --batch-tokens 5000 --epochs 4"
    yield lab.train("rewriter.reddit-e2e", ["rows.reddit"], options)
    yield lab.run("reddit.e2e", "facts.reddit-test", "rewrite", rewriter="rewriter.reddit-e2e", candidates=4)
    yield lab.run("reddit.joined", "facts.reddit-test", "rewrite", selector="selector.reddit", rewriter="concat")
    for rewriter in ("headlines", "reddit", "1k"):
        yield lab.run(f"reddit.reddit-{rewriter}", "reddit.joined", "rewrite", rewriter=f"rewriter.{rewriter}")
    for selector in ("all", "100"):
        stages = {"selector": f"selector.{selector}", "rewriter": "rewriter.headlines"}
        yield lab.run(f"reddit.{selector}-headlines", "facts.reddit-test", "rewrite", **stages)
    yield lab.train("rewriter.1k", ["rows.1k"], f"{few} --style headline")
    yield lab.train("selector.100", ["rows.reddit-100"], f"--base {models.small} --epochs 4")


def ablations(lab, models):
    """Selectors on a quarter of the pairs, compared by their joined facts."""
    facts = dict.fromkeys(("span-greedy", "span-threshold", "pair-greedy"), ("facts.0", "facts.test"))
    for name, extraction in (
        ("clause", {"extractors": ["clause"]}),
        ("unmerged", {"refiners": ["pronouns", "comments"]}),
    ):
        facts[name] = f"facts-{name}.0", f"facts-{name}.test"
        for made, rows in zip(facts[name], ("rows.0", "rows.test")):
            yield lab.run(made, rows, "extract", style="headline", **extraction)
    for name, (train, test) in facts.items():
        model, labels = name.split("-") if "-" in name else ("span", "greedy")
        if name != "span-greedy":
            options = f"--base {models.small} --model {model} --labels {labels} {SELECTING}"
            yield lab.train(f"selector.{name}", [train], options)
        yield lab.run(f"ablation.{name}", test, "rewrite", selector=f"selector.{name}", rewriter="concat")
        yield lab.stages(f"ablation.{name}")


def plan(lab, models):
    """Every step, the most important first."""

    def judged(*systems):
        return [lab.judge(f"{system}.test", SPLITS["test"]) for system in systems]

    return [
        *gigaword(lab, models),
        *judged("rows", "e2e", "ours", "default", "checked", "paper", "shipped"),
        *pools(lab),
        *checked(lab, models),
        *papers_method(lab, models),
        *reranked(lab, "six", "ours"),
        *reranked(lab, "both", "ours", "e2e"),
        *reranked(lab, "e2e-six", "e2e"),
        *reranked(lab, "samples", "pool-samples"),
        *reranked(lab, "beams", "pool-beams"),
        *reddit(lab, models),
        lab.stages("ours.test", "rewriter.all"),
        lab.stages("paper.test"),
        *ablations(lab, models),
        *reranked(lab, "mixed", "ours", "pool-samples"),
        *reranked(lab, "ensemble", "ours", "pool-samples", "e2e", "pool-e2e-samples"),
        *reranked(lab, "e2e-mixed", "e2e", "pool-e2e-samples"),
        *judged("samples", "beams", "mixed", "ensemble", "e2e-mixed"),
        *(lab.run(f"shipped.{split}", f"facts.{split}", "summarize") for split in TESTS),
        *transfer(lab),
        *reranked(lab, "transfer-six", "transfer"),
        *judged("six", "transfer", "transfer-six"),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path, help="Records and models go here.")
    parser.add_argument("--results", type=Path, help="Summaries, cards and logs. Default: WORK/results.")
    parser.add_argument("--workers", type=int, default=1, help="Processes of one thread each, if more than one.")
    parser.add_argument("--only", action="append", metavar="STEP", help="A pattern such as 'ours.*'. Repeatable.")
    parser.add_argument("--pairs", type=int, help="Rows of each training file, for a smaller run.")
    parser.add_argument("--limit", type=int, help="Texts to summarize or judge in the steps of this call.")
    parser.add_argument("--tuning", default="", help="Options that override those of every neural train- command.")
    parser.add_argument("--report", action="store_true", help="Only print the tables of what is done.")
    parser.add_argument("--encoder", default="FacebookAI/roberta-base", help="For the two main selectors.")
    parser.add_argument("--small", default="distilbert/distilroberta-base", help="For the other selectors.")
    parser.add_argument("--seq2seq", default="facebook/bart-base")
    options = parser.parse_args()
    results = options.results or options.work / "results"
    lab = Lab(options.shared, options.work, results, options.pairs, options.limit, options.tuning)
    options.work.mkdir(parents=True, exist_ok=True)
    if options.workers > 1:
        os.environ |= {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    undone = (
        []
        if options.report
        else run_steps(needed(plan(lab, options), options.only or ["*"]), lab.results / "logs", options.workers)
    )
    report(lab)
    sys.exit(f"Not done: {', '.join(undone)}" if undone else 0)
