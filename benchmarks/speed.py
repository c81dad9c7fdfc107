"""Each command and interface on a sentence, an article, a long report and a batch, from test splits.

python benchmarks/speed.py SHARED

A command starts a process each time, with its models converted. Python and HTTP have them loaded.
"""

import json
import sys
import tempfile
from pathlib import Path

from common import read_rows, table
from running import cost, timed
from serving import ESR, post, served

import esr


def inputs(data):
    articles = [row["text"] for row in read_rows(data / "cnndm_cased/test.jsonl.gz")]
    return {
        "a sentence": [read_rows(data / "google_compression/test.jsonl.gz")[-1]["text"]],
        "an article": articles[-1:],
        "a report": [read_rows(data / "long_docs/test.jsonl.gz")[0]["text"]],
        "10 articles": articles[-11:-1],
    }


def commands(texts, folder):
    """Each stage reads what the one before it wrote."""
    (rows := folder / "rows.jsonl").write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
    yield "`esr summarize`", cost(ESR, "summarize", rows)[0]
    for stage in ("extract", "select", "rewrite", "rerank", "check"):
        yield f"`esr {stage}`", cost(ESR, stage, rows, "-o", rows := folder / f"{stage}.jsonl")[0]


def main(shared):
    sizes, pipeline, columns = inputs(shared / "data"), esr.Pipeline(), []
    warming = "Acme Corp said on Tuesday that it had bought a rival."
    pipeline.summarize(warming)
    with served() as (client, _):
        post(client, "api/summarize", {"text": warming})
        for texts in sizes.values():
            with tempfile.TemporaryDirectory() as folder:
                column = dict(commands(texts, Path(folder)))
            column["Python"] = timed(list, pipeline.run(texts))[1]
            column["HTTP"] = timed(post, client, "api/summarize", [{"text": text} for text in texts])[1]
            columns.append(column)
    header = [f"{name} ({sum(len(text.split()) for text in texts):,} words)" for name, texts in sizes.items()]
    table(["Seconds", *header], [(name, *(f"{column[name]:.2f}" for column in columns)) for name in columns[0]])
    others = {
        "esr --help": (ESR, "--help"),
        "import torch, transformers": (sys.executable, "-c", "import torch, transformers"),
    }
    table(["Command", "Seconds"], [(f"`{name}`", f"{cost(*command)[0]:.2f}") for name, command in others.items()])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
