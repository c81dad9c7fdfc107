"""What the benchmarks share: reading the data, scoring, and calling commands."""

import gzip
import importlib.util
import json
import sys
from unittest.mock import patch

from esr.evaluation.metrics import Item, mean_scores
from esr.text.segment import split_sentences


def read_rows(path, limit=None):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file][:limit]


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def rouge(summaries, references):
    """Stemmed ROUGE-1, ROUGE-2 and ROUGE-Lsum F1 in points. Each summary has one reference, or a list of them."""
    pairs = zip(summaries, references, strict=True)
    items = [Item("\n".join(sentences(given)), [own] if isinstance(own, str) else own) for given, own in pairs]
    means = mean_scores(items)
    return [means[name] for name in ("rouge1", "rouge2", "rougeLsum")]


def esr_command(*arguments):
    """Run `esr` in this process, which saves importing PyTorch again."""
    from esr.cli.main import main

    with patch.object(sys, "argv", ["esr", *map(str, arguments)]):
        try:
            main()
        except SystemExit as exit_:
            if exit_.code:
                raise RuntimeError(f"esr {arguments[0]} ended with status {exit_.code}.") from None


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
