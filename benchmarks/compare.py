"""esr beside bart-large-cnn, LexRank and the lead on CNN/Daily Mail test articles: quality, time and memory.

    python benchmarks/compare.py SHARED OUTPUTS [--articles 300] [--plot FILE] [--only SYSTEM] [--no-timing]
        [--one-large]

Quality is measured on summaries kept in OUTPUTS, which a GPU writes if there is one; a stopped run resumes. Time and
memory are those of whole processes on the CPU, on the first 20 articles, with every model already converted.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import baselines
from common import read_rows, rouge, table
from judge import Judge
from running import cost, kept

import esr
from esr.evaluation.metrics import Item, Rouge
from esr.evaluation.statistics import paired_test
from esr.models.cache import converted

TIMED_ARTICLES = 20
LARGE, CONVERTED = "bart-large-cnn, transformers", "bart-large-cnn, CTranslate2 int8"
PROGRAM, BASELINE = Path(sys.executable).with_name("esr"), (sys.executable, baselines.__file__)


def ours(**options):
    return lambda texts: (record.summary or "" for record in esr.Pipeline(**options).run(texts))


def systems(articles):
    """Each system's file name, its function from texts to summaries, and its command on the file of `articles`."""
    folder = converted(baselines.MODEL, None, "seq2seq")
    return {
        "esr": ("default", ours(), (PROGRAM, "summarize", "--device", "cpu", articles)),
        "esr --quality best": (
            "best",
            ours(quality="best"),
            (PROGRAM, "summarize", "--device", "cpu", "--quality", "best", articles),
        ),
        LARGE: (
            "transformers",
            lambda texts: baselines.on_transformers(texts, "auto"),
            (*BASELINE, "on_transformers", articles),
        ),
        CONVERTED: (
            "ctranslate2",
            lambda texts: baselines.on_ctranslate2(texts, folder, "auto"),
            (*BASELINE, "on_ctranslate2", articles, folder),
        ),
        "sumy LexRank, 3 sentences": ("lexrank", baselines.lexrank, (*BASELINE, "lexrank", articles)),
        "first 3 sentences": ("lead", baselines.lead, (*BASELINE, "lead", articles)),
    }


def plot(points, path):
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(7, 3.8), layout="constrained")
    for name, (seconds, score) in points.items():
        own = name.startswith("esr")
        axes.scatter(seconds, score, s=60, marker="o" if own else "s", color="#0b5cad" if own else "#777777")
        place = {"xytext": (0, 8), "va": "bottom"} if own else {"xytext": (0, -8), "va": "top"}
        label = name.replace(", ", ",\n")
        axes.annotate(label, (seconds, score), textcoords="offset points", ha="center", fontsize=8, **place)
    axes.set(xscale="log", xlabel=f"Seconds for {TIMED_ARTICLES} articles, whole process", ylabel="ROUGE-1")
    axes.margins(0.22, 0.2)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main(options, articles):
    rows = read_rows(options.shared / "data/cnndm_cased/test.jsonl.gz", options.articles)
    articles.write_text("".join(f"{json.dumps(row)}\n" for row in rows[:TIMED_ARTICLES]))
    texts, references = ([row[field] for row in rows] for field in ("text", "summary"))
    chosen = {name: own for name, own in systems(articles).items() if not options.only or own[0] in options.only}
    costs = {} if options.no_timing else {name: cost(*command) for name, (_, _, command) in chosen.items()}
    if options.one_large and LARGE in chosen:
        chosen[LARGE] = systems(articles)[CONVERTED]
    written = {name: kept(options.outputs / f"{file}.jsonl", write, texts) for name, (file, write, _) in chosen.items()}
    judge, lines = Judge(options.shared, half=True), {}
    for name, summaries in written.items():
        words = fmean(len(summary.split()) for summary in summaries)
        lines[name] = (*rouge(summaries, references), words, judge.unsupported_share(texts, summaries))
    header = ["System", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words", "Unsupported, %", "Seconds", "Peak MB"]
    table(header, [(name, *line, *costs.get(name, ("", ""))) for name, line in lines.items()])
    for name in [name for name in written if name.startswith("esr") and LARGE in written]:
        items = ([Item(given, [wanted]) for given, wanted in zip(written[n], references)] for n in (name, LARGE))
        lead = paired_test(*(Rouge().score(own)["rouge1"] for own in items))
        print(f"\n{name} against {LARGE}, ROUGE-1: {lead.mean:+.1f} ({lead.low:+.1f} to {lead.high:+.1f})")
    if options.plot and costs:
        plot({name: (costs[name][0], line[0]) for name, line in lines.items()}, options.plot)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("outputs", type=Path)
    parser.add_argument("--articles", type=int, default=300)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--only", action="append", help="default, best, transformers, ctranslate2, lexrank or lead")
    parser.add_argument("--one-large", action="store_true", help="Score transformers by the summaries of CTranslate2.")
    parser.add_argument("--no-timing", action="store_true")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch, "articles.jsonl"))
