"""What the benchmarks share: reading the data, and scoring with the reference ROUGE."""

import gzip
import importlib.util
import json
from statistics import fmean

from esr.text.segment import split_sentences


def read_rows(path, limit=None):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file][:limit]


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def rouge(summaries, references):
    """Stemmed ROUGE-1, ROUGE-2 and ROUGE-Lsum F1 in points, by rouge-score."""
    from rouge_score.rouge_scorer import RougeScorer

    kinds = ["rouge1", "rouge2", "rougeLsum"]
    scorer = RougeScorer(kinds, use_stemmer=True)
    scores = [scorer.score(wanted, "\n".join(sentences(given))) for given, wanted in zip(summaries, references)]
    return [100 * fmean(score[kind].fmeasure for score in scores) for kind in kinds]


def script(path):
    """A scoring script that lies beside the data, as a module."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def table(header, rows):
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(f'{cell:.1f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
