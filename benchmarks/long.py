"""Long texts and many documents: cost at two sizes, a key fact at the end, and ROUGE against baselines of equal length.

python benchmarks/long.py SHARED [--limit N]

With `--limit`, N records of each set are scored and the texts timed are a tenth as long.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean

from baselines import lexrank_order
from common import read_rows, rouge, table
from running import cost, timed

import esr
from esr.combine import combine

KEY_FACT = (
    "In conclusion, the investigation found that the Department of Defense wasted $4.7 billion on the failed "
    "Halvard program, and recommends that Congress cancel it."
)


def opening(text, size):
    return " ".join(text.split()[:size])


def lexrank(text, size):
    """LexRank's best sentences up to `size` words, in the text's order. The last one chosen is cut to fit."""
    sentences, ranked = lexrank_order(text)
    chosen = {}
    for position in ranked:
        if size > 0:
            chosen[position] = opening(sentences[position], size)
            size -= len(chosen[position].split())
    return " ".join(chosen[position] for position in sorted(chosen))


def report(rows, size):
    """Whole lines of the reports, one after another, up to `size` words, and then the key fact."""
    lines, words = [], 0
    for line in (line for row in rows if row["source"] == "GovReport" for line in row["text"].splitlines()):
        if words < size:
            lines.append(opening(line, size - words))
            words += len(lines[-1].split())
    return "\n".join(lines) + f"\n\n{KEY_FACT}"


def costs(pipeline, rows, sizes):
    pipeline.summarize(KEY_FACT)
    for text in (report(rows, size) for size in sizes):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "report.txt")).write_text(text, encoding="utf-8")
            whole, megabytes = cost(Path(sys.executable).with_name("esr"), "summarize", path)
        results = []
        warm = timed(results.extend, pipeline.run([text]))[1]
        focused = esr.Pipeline(focus="wasted money", rewriter="concat", check="off").select(results[0])
        found = [
            "yes" if any("Halvard" in fact.statement for fact in r.selected) else "no" for r in (results[0], focused)
        ]
        yield len(text.split()), whole, warm, megabytes, len(results[0].summary.split()), *found


def quality(pipeline, shared, limit):
    for name in ("long_docs", "multi_news"):
        rows = read_rows(shared / f"data/{name}/test.jsonl.gz", limit)
        records = [esr.Record.new(row["text"], row["id"], {"documents": row.get("documents")}) for row in rows]
        records = [combine([record]) if record.meta["documents"] else record for record in records]
        systems = {"esr": [record.summary for record in pipeline.run(records)]}
        sizes = [len(summary.split()) for summary in systems["esr"]]
        for system, write in (("opening words", opening), ("sumy LexRank", lexrank)):
            systems[system] = [write(row["text"], size) for row, size in zip(rows, sizes)]
        scored = partial(rouge, references=[row["summary"] for row in rows])
        for system, summaries in systems.items():
            yield name, len(rows), system, *scored(summaries), fmean(len(summary.split()) for summary in summaries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--limit", type=int)
    options, shipped = parser.parse_args(), esr.Pipeline()
    table(
        ["Words", "Process, s", "Warm, s", "Peak MB", "Summary words", "Last fact chosen", "With --focus"],
        costs(
            shipped,
            read_rows(options.shared / "data/long_docs/test.jsonl.gz"),
            (500, 5_000) if options.limit else (5_000, 50_000),
        ),
    )
    table(
        ["Set", "Texts", "System", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words"],
        quality(shipped, options.shared, options.limit),
    )
