"""Adapt the selector to paper abstracts with 1,000 pairs, as docs/tutorial.md does, and score it on the test split.

python benchmarks/adapt.py SHARED [--pairs N] [--limit N] [--split validation] [-- TRAIN-SELECTOR OPTIONS]
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import fmean

from common import read_rows, table

import esr
from esr.evaluation.metrics import Item, Rouge, Shape, mean_scores
from esr.evaluation.statistics import paired_test
from esr.reading import references


def train(rows, folder, more):
    """The seconds that the whole command takes, from raw texts to a loadable folder."""
    (data := folder / "pairs.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    command = ["esr", "train-selector", data, "-o", folder / "selector", *more]
    start = time.monotonic()
    subprocess.run(command, check=True)
    return time.monotonic() - start


def compare(rows, selector):
    facts, scores = list(esr.Pipeline().run(rows, "extract")), {}
    for name, spec in (("shipped selector", None), ("trained selector", selector)):
        items = [Item(r.summary or "", references(r), r.text) for r in esr.Pipeline(selector=spec).run(facts)]
        scores[name] = Rouge().score(items)
        means = (fmean(scores[name][kind]) for kind in ("rouge1", "rouge2", "rougeL"))
        yield name, len(rows), *means, mean_scores(items, Shape())["words"]
    gap = paired_test(scores["trained selector"]["rouge1"], scores["shipped selector"]["rouge1"])
    print(f"\nROUGE-1 gains {gap.mean:.1f} ({gap.low:.1f} to {gap.high:.1f}), p = {gap.p:.3f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("more", nargs="*", help="Options of esr train-selector.")
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--limit", type=int, help="Texts to score.")
    parser.add_argument("--split", default="test")
    options = parser.parse_intermixed_args()
    data = options.shared / "data/scitldr"
    with tempfile.TemporaryDirectory() as name:
        seconds = train(read_rows(data / "train.jsonl.gz")[: options.pairs], Path(name), options.more)
        print(f"\nTraining on {options.pairs:,} pairs took {seconds:.0f} s.\n")
        tested = read_rows(data / f"{options.split}.jsonl.gz", options.limit)
        table(["System", "Texts", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Words"], compare(tested, Path(name, "selector")))
