"""Balanced accuracy of `esr check` on human labels, beside the judge and word overlap on the same rows.

    python benchmarks/checking.py SHARED [--half] [--no-judge] [--set NAME] [--limit N]

Each threshold is the best one on that set's validation split.
"""

import argparse
from pathlib import Path

import numpy as np
from common import read_rows, table
from judge import Judge
from msgspec.structs import replace

import esr
from esr.text.rouge import Profile

SETS = ("faith_aggrefact", "faith_xsum")


def balanced_accuracy(given, labels):
    return 50 * float(given[labels].mean() + 1 - given[~labels].mean())


def scores(rows):
    """Each system's score for each row."""
    pipeline = esr.Pipeline()
    texts = {record.text: record for record in pipeline.run({row["text"] for row in rows}, "extract")}
    records = list(pipeline.run((replace(texts[row["text"]], summary=row["summary"]) for row in rows), "check"))
    profiles = [(Profile(row["summary"]), Profile(row["text"])) for row in rows]
    return {
        "esr check, `faithful`": np.array([bool(record.faithful) for record in records]),
        "esr check, `support`": np.array([record.support or 0.0 for record in records]),
        "word overlap": np.array([summary.rouge1(text).precision for summary, text in profiles]),
        "bigram overlap": np.array([summary.rouge2(text).precision for summary, text in profiles]),
    }


def results(options):
    judge = None if options.no_judge else Judge(options.shared, options.half)
    for name in options.set or SETS:
        validation, test = (
            read_rows(options.shared / f"data/{name}/{split}.jsonl.gz", options.limit)
            for split in ("validation", "test")
        )
        known, labels = (np.array([row["faithful"] for row in rows]) for rows in (validation, test))
        fitted, verdicts = scores(validation), {}
        for system, values in scores(test).items():
            threshold = max(np.unique(fitted[system]), key=lambda t: balanced_accuracy(fitted[system] >= t, known))
            verdicts[system if values.dtype == bool else f"{system} ≥ {threshold:.2f}"] = values >= threshold
        if judge:
            judged = judge.faithful(*([row[field] for row in test] for field in ("text", "summary")))
            verdicts["judge"] = np.array(judged)
        origins = np.array([row.get("origin", "xsum") for row in test])
        for system, given in verdicts.items():
            parts = (origins == origin for origin in ("cnndm", "xsum"))
            by_origin = (balanced_accuracy(given[part], labels[part]) if part.any() else "" for part in parts)
            yield name, system, balanced_accuracy(given, labels), *by_origin


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--half", action="store_true")
    parser.add_argument("--no-judge", action="store_true")
    parser.add_argument("--set", action="append", choices=SETS)
    parser.add_argument("--limit", type=int, help="Rows of each split.")
    table(["Set", "System", "Balanced accuracy", "CNN/DM rows", "XSum rows"], results(parser.parse_args()))
