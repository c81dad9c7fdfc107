"""`--quality best` against bart-large-cnn as its publisher runs it, on CNN/Daily Mail."""

import argparse
import gzip
import json
from pathlib import Path
from statistics import fmean

from common import read_rows, table
from judge import Judge

import esr
from esr.evaluation.metrics import Item, Rouge, Shape
from esr.evaluation.statistics import paired_test

MODEL = "facebook/bart-large-cnn"


def large_model(rows):
    """transformers with the model's own settings: four beams, and the source cut at 1,024 tokens."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    device, dtype, size = ("cuda", torch.float16, 20) if torch.cuda.is_available() else ("cpu", torch.float32, 1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, dtype=dtype).to(device)
    for start in range(0, len(rows), size):
        texts = [row["text"] for row in rows[start : start + size]]
        inputs = tokenizer(texts, truncation=True, max_length=1024, padding=True, return_tensors="pt").to(device)
        for summary in tokenizer.batch_decode(model.generate(**inputs), skip_special_tokens=True):
            yield json.dumps({"summary": summary.strip()})


def kept(path, write, rows):
    """The output for each row. What the file lacks is made and added, so that a run can be stopped and resumed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    if missing := rows[len(read_rows(path)) :]:
        for line in write(missing):
            with gzip.open(path, "at", encoding="utf-8") as file:
                print(line, file=file)
    return read_rows(path, len(rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("outputs", type=Path, help="the folder in which both systems' outputs are kept")
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, default=300)
    parser.add_argument("--candidates", type=int)
    args = parser.parse_args()
    rows = read_rows(args.shared / f"data/cnndm_cased/{args.split}.jsonl.gz", args.limit)
    pipeline = esr.Pipeline(quality="best", candidates=args.candidates, batch_size=50)
    writers = {"best": lambda some: (record.to_json() for record in pipeline.run(some)), "bart-large-cnn": large_model}
    outputs = {name: kept(args.outputs / f"{name}-{args.split}.jsonl.gz", w, rows) for name, w in writers.items()}
    judge, texts, scores, lines = Judge(args.shared, half=True), [row["text"] for row in rows], {}, []
    for name, records in outputs.items():
        summaries = [record.get("summary") or "" for record in records]
        items = [Item(summary, [row["summary"]], row["text"]) for summary, row in zip(summaries, rows)]
        scores[name] = Rouge(split=True).score(items) | Shape().score(items)
        means = [fmean(scores[name][kind]) for kind in ("rouge1", "rouge2", "rougeLsum", "words", "novel2")]
        lines.append([name, *means, judge.unsupported_share(texts, summaries)])
    table(["System", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words", "Novel bigrams, %", "Unsupported, %"], lines)
    lead = paired_test(*(own["rouge1"] for own in scores.values()))
    print(f"\nROUGE-1 difference: {lead.mean:+.1f} ({lead.low:+.1f} to {lead.high:+.1f}), p {lead.p:.3f}", flush=True)
    pool = [(r["text"], c["text"]) for r in outputs["best"] for c in r.get("candidates", []) if not c.get("repaired")]
    print(f"Unsupported in the pools before the check: {judge.unsupported_share(*zip(*pool)):.1f}%")


if __name__ == "__main__":
    main()
