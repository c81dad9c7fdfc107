"""Whole-process time and peak memory on 20 test articles: esr beside facebook/bart-large-cnn.

    python benchmarks/speed.py SHARED

Every model is downloaded and converted before the clock starts. The baselines use the model's own generation
settings. Transformers takes one article at a time, and CTranslate2 batches them.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODEL = "facebook/bart-large-cnn"
ARTICLES = 20


def on_transformers(folder, texts):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder)
    for text in texts:
        ids = model.generate(**tokenizer(text, truncation=True, max_length=1024, return_tensors="pt"))
        print(tokenizer.decode(ids[0], skip_special_tokens=True))


def on_ctranslate2(folder, texts):
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.enable_truncation(1024)
    outputs = ctranslate2.Translator(folder, compute_type="int8").translate_batch(
        [tokenizer.encode(text).tokens for text in texts],
        target_prefix=[["<s>"]] * len(texts),
        max_batch_size=4,
        beam_size=4,
        length_penalty=2,
        no_repeat_ngram_size=3,
        min_decoding_length=56,
        max_decoding_length=142,
    )
    for output in outputs:
        print(tokenizer.decode([tokenizer.token_to_id(token) for token in output.hypotheses[0]]))


def timed(*command):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - start, round(usage.ru_maxrss / 1024)


def main(shared):
    from common import read_rows, table

    from esr.models import cache, hub

    program = Path(sys.executable).with_name("esr")
    with tempfile.TemporaryDirectory() as folder:
        articles, article = Path(folder, "articles.jsonl"), Path(folder, "article.txt")
        rows = read_rows(shared / "data/cnndm_cased/test.jsonl.gz", ARTICLES)
        articles.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        article.write_text(rows[0]["text"], encoding="utf-8")
        baseline = sys.executable, __file__
        runs = {
            "esr": (program, "summarize", articles),
            "bart-large-cnn, CTranslate2 int8": (
                *baseline,
                "ctranslate2",
                cache.converted(MODEL, None, "seq2seq"),
                articles,
            ),
            "bart-large-cnn, transformers": (*baseline, "transformers", hub.fetch(MODEL), articles),
        }
        timed(*runs["esr"])
        times = {name: timed(*command) for name, command in runs.items()}
        table(
            ["System", "Seconds", "Peak MB", "Times esr's"],
            [(name, *cost, cost[0] / times["esr"][0]) for name, cost in times.items()],
        )
        others = {
            "esr --help": (program, "--help"),
            "esr summarize, one sentence": (program, "summarize", Path(__file__).parent.parent / "data/sentence.txt"),
            "esr summarize, one article": (program, "summarize", article),
            "esr summarize --check off, 20 articles": (program, "summarize", "--check", "off", articles),
        }
        table(["Command", "Seconds", "Peak MB"], [(name, *timed(*command)) for name, command in others.items()])


if __name__ == "__main__":
    if len(sys.argv) == 2:
        main(Path(sys.argv[1]))
    else:
        engine, folder, path = sys.argv[1:]
        texts = [json.loads(line)["text"] for line in Path(path).read_text().splitlines()]
        {"transformers": on_transformers, "ctranslate2": on_ctranslate2}[engine](folder, texts)
