"""Tune the merging of facts on validation data: how much each setting removes, and what an oracle then loses.

    python benchmarks/merging.py DATA_FOLDER
"""

import sys
from pathlib import Path

from common import read_rows

import esr
from esr.reading import references
from esr.text.rouge import Profile


class Parsed:
    """Parses each text once, for all settings."""

    def __init__(self, texts):
        self.documents = dict(zip(texts, esr.Pipeline().stages.get("parser").parse(texts)))

    def parse(self, texts):
        return [self.documents[text] for text in texts]


def main(data):
    rows = read_rows(data / "google_compression/validation.jsonl.gz")
    parser = Parsed([row["text"] for row in rows])
    print("| λ1 | Threshold | Extracted | Kept | Redundancy | Oracle ROUGE-1 |\n|---|---|---|---|---|---|")
    for weight in (0.25, 0.5, 0.75):
        for threshold in (0.5, 0.6, 0.7, 0.8, 0.9, 1.0):
            refiners = ["pronouns", f"merge:{weight},{threshold}"]
            pipeline = esr.Pipeline(parser=parser, refiners=refiners, selector="oracle", rewriter="concat")
            records = list(pipeline.run(rows, "rewrite"))
            rouge = sum(Profile(r.summary).rouge1(Profile(references(r)[0])).f1 for r in records) / len(records)
            counts = pipeline.stages.counts
            print(
                f"| {weight} | {threshold} | {counts.extracted / counts.sentences:.2f} "
                f"| {counts.kept / counts.sentences:.2f} | {1 - counts.kept / counts.extracted:.1%} | {100 * rouge:.1f} |"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
