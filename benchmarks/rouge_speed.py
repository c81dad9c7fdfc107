"""ROUGE by esr and by rouge-score on the 11,490 published outputs of the pointer-generator.

python benchmarks/rouge_speed.py SHARED
"""

import sys
import time
from pathlib import Path
from statistics import fmean

from common import read_rows, table
from rouge_score.rouge_scorer import RougeScorer

from esr.evaluation.metrics import ROUGES, Item, Rouge


def ours(rows):
    return Rouge().score([Item(row["output"], [row["summary"]]) for row in rows])


def theirs(rows):
    scorer = RougeScorer(list(ROUGES), use_stemmer=True)
    scores = [scorer.score(row["summary"], row["output"]) for row in rows]
    return {name: [100 * score[name].fmeasure for score in scores] for name in ROUGES}


def results(rows):
    reference = None
    for name, scorer in (("rouge-score", theirs), ("esr", ours)):
        start = time.process_time()
        values = scorer(rows)
        seconds, reference = time.process_time() - start, reference or values
        differing = sum(a != b for kind in ROUGES for a, b in zip(values[kind], reference[kind]))
        yield name, *(f"{fmean(own):.2f}" for own in values.values()), differing, seconds


if __name__ == "__main__":
    header = ["Scorer", "ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum", "Values that differ", "CPU seconds"]
    table(header, results(read_rows(Path(sys.argv[1], "data/system_outputs/test.jsonl.gz"))))
