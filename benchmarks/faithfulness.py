"""Our summaries of 200 articles from each of two test splits: what is unsupported, and whether steering holds.

    python benchmarks/faithfulness.py SHARED [--half] [--split validation] [--articles N]

The articles are the first of the pool_bart sets, which hold bart-large-cnn's top beam for each. Where that beam
stops at its length limit, the unfinished sentence is not judged. Every alarm on the copied sentences is false.
"""

import argparse
import random
import re
import time
from functools import partial
from operator import attrgetter
from pathlib import Path
from statistics import fmean

from common import read_rows, rouge, table
from judge import Judge

import esr
from esr.text.terms import content_stems


def invented(text, summary):
    """Capitalized words and numbers that the text lacks, found without any of the product's own matching."""
    known = set(re.findall(r"\w+", text.lower()))
    marked = re.findall(r"(?<![.!?:] )(?<!^)(?<![\"'“‘])\b[A-Z]\w*|\b\d\w*", summary)
    return [word for word in marked if word.lower() not in known]


def judged_copies(judge, texts, summaries):
    """The share of the judge's alarms that are certainly false: the source has the sentence's words in a row."""

    def spelled(text):
        return " ".join(re.findall(r"\w+", text.lower()))

    return 100 * fmean(
        [
            spelled(sentence) in spelled(text)
            for text, summary, verdicts in zip(texts, summaries, judge.verdicts(texts, summaries))
            for sentence, entailed in zip(judge.module.sentences(summary), verdicts)
            if not entailed
        ]
        or [0]
    )


def summaries(options, judge, kept):
    for name in ("cnndm", "xsum"):
        rows = read_rows(options.shared / f"data/pool_bart_{name}/{options.split}.jsonl.gz", options.articles)
        texts, references = [row["text"] for row in rows], [row["summary"] for row in rows]
        start = time.perf_counter()
        kept[name] = written = list(esr.Pipeline().run(texts, "rewrite"))
        unchecked = list(esr.Pipeline(check="off").run(written, "rerank"))
        middle = time.perf_counter()
        records = list(esr.Pipeline().run(written, "rerank"))
        share = 100 * (time.perf_counter() - middle) / (time.perf_counter() - start)
        beams = [re.sub(r"(?<=[.!?])\s+[^.!?]*[^.!?\"'’”]$", "", row["candidates"][0]) for row in rows]
        for system, made in (("esr", [r.summary for r in records]), ("bart-large-cnn", beams)):
            own = (100 * fmean(r.fallback for r in records), share) if system == "esr" else ("", "")
            names = sum(bool(invented(text, summary)) for text, summary in zip(texts, made))
            copied = judged_copies(judge, texts, made)
            yield name, system, rouge(made, references)[0], judge.unsupported_share(texts, made), copied, names, *own
        leads = ["\n".join(judge.module.sentences(text)[:3]) for text in texts]
        alarms = judge.unsupported_share(texts, leads), judged_copies(judge, texts, leads)
        yield name, "first 3 sentences, copied", rouge(leads, references)[0], *alarms, "", "", ""
        yield name, "esr --check off", rouge([r.summary for r in unchecked], references)[0], *[""] * 5


def share_of(fact, summary):
    """The share of a fact's content words that a summary has. Of a resolved pronoun, either form counts."""
    parts = [part for part in fact.triple if not part.mention] or fact.triple
    stems = content_stems(" ".join(re.sub(r"^['’]\w+", "", part.text) for part in parts))  # Not the "'m" of "I'm".
    return len(stems & content_stems(summary)) / len(stems) if stems else 1.0


def steering(records):
    """A pin holds if one sentence has it as evidence and 90% of its words. A drop, if none has it or all its words."""
    pipeline, rng = esr.Pipeline(), random.Random(0)
    for flag, choose in (("pin", rng.choice), ("drop", partial(max, key=attrgetter("score")))):
        chosen = [choose(record.facts) for record in records]
        for fact in chosen:
            setattr(fact, flag, True)
        held = 0
        for fact, record in zip(chosen, list(pipeline.run(records, "rerank"))):
            seen = [(fact.id in [f.id for f in facts], share_of(fact, text)) for text, facts in record.explained()]
            if flag == "pin":
                held += any(cited and share >= 0.9 for cited, share in seen)
            else:
                held += bool(seen) and not any(cited or share == 1 for cited, share in seen)
            setattr(fact, flag, False)
        yield (
            {"pin": "A random fact, pinned, appears", "drop": "The top fact, dropped, is absent"}[flag],
            held,
            len(records),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--half", action="store_true")
    parser.add_argument("--split", default="test")
    parser.add_argument("--articles", type=int, default=200)
    options, kept = parser.parse_args(), {}
    header = [
        "Set",
        "System",
        "ROUGE-1",
        "Unsupported sentences, %",
        "Of those, word for word in the source, %",
        "With a new name or number",
        "Fallback, %",
        "Check's share of time, %",
    ]
    table(header, summaries(options, Judge(options.shared, options.half), kept))
    table(["Steering", "Held", "Articles"], steering(kept["cnndm"]))
