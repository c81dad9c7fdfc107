"""The extract stage: LAS, CaRB, WiRe57 and speed.

python benchmarks/extraction.py SHARED
"""

import gzip
import json
import subprocess
import sys
import time
from pathlib import Path

from common import read_rows, script, table

import esr
from esr_extractors.parser.biaffine import attachment_scores
from esr_extractors.parser.treebank import read_treebank


def carb(shared):
    gold, native = read_rows(shared / "data/carb/test.jsonl.gz"), shared / "data/carb/native"
    systems = {
        "clause": {"extractors": ["clause"]},
        "clause, conjunct": {"extractors": ["clause", "conjunct"]},
        "clause on spaCy's en_core_web_sm": {"extractors": ["clause"], "parser": "spacy"},
        **{
            f"{name}'s output, read by esr": {"extractors": [f"{name}:{native}/{name}_test.txt.gz"], "refiners": []}
            for name in ("openie4", "openie5", "clausie")
        },
    }
    for name, options in systems.items():
        records = [json.loads(record.to_json()) for record in esr.Pipeline(**options).run(gold, "extract")]
        yield name, *(100 * value for value in script(shared / "scorers/carb.py").best_f1(gold, records))


def wire57_match(gold, found):
    """Word precision and recall of a triple, or None unless each of its parts meets the reference's."""
    hits = given = wanted = 0
    for name, text in zip(("arg1", "rel", "arg2"), found):
        words = gold[name]["words"]
        stated = [word for word, index in zip(words, gold[name]["words_indexes"]) if index != "inf"]
        shared = sum(word in words for word in text.split())
        if stated and not shared:
            return None
        hits, given, wanted = hits + shared, given + len(text.split()), wanted + len(stated)
    wanted += sum(len(extra["words"]) for extra in gold.get("arg3+") or [])
    return (hits / given, min(1, hits / max(1, wanted))) if hits else None


def wire57_scores(gold, found):
    """Each triple is matched at most once, the best pairs first."""
    precision = recall = 0
    for key, references in gold.items():
        pairs = [
            (m, i, j)
            for i, g in enumerate(references)
            for j, f in enumerate(found.get(key, []))
            if (m := wire57_match(g, f))
        ]
        used = set()
        for (p, r), i, j in sorted(pairs, key=lambda pair: -pair[0][0] * pair[0][1] / sum(pair[0])):
            if used.isdisjoint({("gold", i), ("found", j)}):
                used |= {("gold", i), ("found", j)}
                precision, recall = precision + p, recall + r
    count = sum(map(len, found.values()))
    precision, recall = precision / count, recall / sum(map(len, gold.values()))
    return count, 200 * precision * recall / (precision + recall), 100 * precision, 100 * recall


def wire57(shared):
    folder = shared / "data/wire57"
    documents, systems = (
        json.loads(gzip.decompress((folder / f"native/{n}.json.gz").read_bytes()))
        for n in ("gold", "system_extractions")
    )
    gold = {sentence["id"]: sentence["tuples"] for sentences in documents.values() for sentence in sentences}
    for extractors in (["short"], ["short", "conjunct"]):
        records = esr.Pipeline(extractors=extractors, refiners=["merge"]).run(
            read_rows(folder / "test.jsonl.gz"), "extract"
        )
        found = {r.id: [[part.text for part in f.triple] for f in r.facts if f.subject.text] for r in records}
        yield ", ".join(extractors), *wire57_scores(gold, found)
    for name in sorted({triple["extractor"] for triples in systems.values() for triple in triples}):
        found = {
            key: [[t["arg1"], t["rel"], t["arg2"]] for t in triples if t["extractor"] == name]
            for key, triples in systems.items()
        }
        yield name, *wire57_scores(gold, found)


def speed(shared):
    path = shared / "data/lsoie_wiki/test.jsonl.gz"
    start = time.perf_counter()
    done = subprocess.run(
        [Path(sys.executable).with_name("esr"), "extract", "--stats", path], capture_output=True, text=True, check=True
    )
    seconds = time.perf_counter() - start
    count = sum(len(json.loads(line)["sentences"]) for line in done.stdout.split("\n") if line)
    print(f"lsoie_wiki, whole process: {count / seconds:.0f} sentences a second. {done.stderr.splitlines()[-1]}")


if __name__ == "__main__":
    shared = Path(sys.argv[1])
    parser = esr.Pipeline().stages.get("parser")
    table(["UAS", "LAS"], [attachment_scores(parser, read_treebank(shared / "data/ud_ewt/test.conllu.gz")).values()])
    table(["Extractor", "CaRB F1", "Precision", "Recall"], carb(shared))
    table(["Extractor", "Triples", "WiRe57 F1", "Precision", "Recall"], wire57(shared))
    speed(shared)
