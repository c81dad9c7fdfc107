"""Tune the merging of facts on validation data: how much each setting removes, and what an oracle then loses.

python benchmarks/merging.py SHARED
"""

import sys
from itertools import product
from pathlib import Path
from statistics import fmean

from common import read_rows, table

import esr
from esr.reading import references
from esr.text.rouge import Profile


class Parsed:
    """Parses each text once, for all settings."""

    def __init__(self, texts):
        self.documents = dict(zip(texts, esr.Pipeline().stages.get("parser").parse(texts)))

    def parse(self, texts):
        return [self.documents[text] for text in texts]


def results(shared):
    rows = read_rows(shared / "data/google_compression/validation.jsonl.gz")
    parser = Parsed([row["text"] for row in rows])
    for weight, threshold in product((0.25, 0.5, 0.75), (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)):
        refiners = ["pronouns", f"merge:{weight},{threshold}"]
        pipeline = esr.Pipeline(parser=parser, refiners=refiners, selector="oracle", rewriter="concat")
        records = pipeline.run(rows, "rewrite")
        oracle = fmean(Profile(r.summary).rouge1(Profile(references(r)[0])).f1 for r in records)
        counts = pipeline.stages.counts
        per_sentence = (f"{count / counts.sentences:.2f}" for count in (counts.extracted, counts.kept))
        yield (str(weight), str(threshold), *per_sentence, 100 - 100 * counts.kept / counts.extracted, 100 * oracle)


if __name__ == "__main__":
    table(["λ1", "Threshold", "Extracted", "Kept", "Redundancy, %", "Oracle ROUGE-1"], results(Path(sys.argv[1])))
