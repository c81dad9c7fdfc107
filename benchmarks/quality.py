"""ROUGE, length and fallbacks of the shipped pipelines and the lead baselines on the test splits.

python benchmarks/quality.py SHARED [--preset paper] [--limit N] [--set NAME] [--save FOLDER]
"""

import argparse
from pathlib import Path
from statistics import fmean

from common import read_rows, rouge, sentences, table

import esr
from esr.evaluation.metrics import Item, Shape, mean_scores

SETS = {
    "google_compression": ("prose", "first 12 words", lambda text: " ".join(text.split()[:12])),
    "reuters_headlines": ("headline", "first 11 words", lambda text: " ".join(text.split()[:11])),
    **dict.fromkeys(
        ("cnndm_cased", "xsum", "scitldr", "samsum"),
        ("prose", "first 3 sentences", lambda text: " ".join(sentences(text)[:3])),
    ),
}


def measures(rows, summaries):
    shape = mean_scores([Item(summary, [], row["text"]) for summary, row in zip(summaries, rows)], Shape())
    return *rouge(summaries, [row.get("summaries") or row["summary"] for row in rows]), shape["words"], shape["novel2"]


def results(options):
    for name in options.set or SETS:
        style, lead_name, lead = SETS[name]
        rows = read_rows(options.shared / f"data/{name}/test.jsonl.gz", options.limit)
        records = list(esr.Pipeline(style=style, preset=options.preset).run(rows))
        if options.save:
            lines = "".join(f"{record.to_json()}\n" for record in records)
            (options.save / f"{name}.{options.preset}.jsonl").write_text(lines, encoding="utf-8")
        fallbacks = 100 * fmean(bool(record.fallback) for record in records)
        yield name, len(rows), options.preset, *measures(rows, [r.summary or "" for r in records]), fallbacks
        yield name, len(rows), lead_name, *measures(rows, [lead(row["text"]) for row in rows]), ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--set", action="append", choices=SETS)
    parser.add_argument("--save", type=Path)
    header = ["Set", "Texts", "System", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words", "Novel bigrams, %", "Fallback, %"]
    table(header, results(parser.parse_args()))
