"""Re-ranking: fixed pools of beams, the same widened with samples, the Codex pool, and our own rewriter's pools."""

import argparse
import gzip
import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from common import read_rows, table

import esr
from esr.evaluation.metrics import Item, Rouge, Shape
from esr.evaluation.statistics import paired_test
from esr.models.cache import cache_folder
from esr.protocols import Runtime
from esr.reading import Fields, references, to_record
from esr.record import Candidate, Evidence, Settings
from esr.text.segment import split_sentences
from esr.text.terms import count_words
from esr.training.reranking import Fitting
from esr_reranker.pools import Pools
from esr_reranker.recombine import Recombiner
from esr_reranker.summscore import load
from esr_reranker.train import feature_names, fit
from esr_reranker.weighting import Features
from esr_rewriter.foreign import TextModel

# The least and most tokens that each set's beams were decoded with.
SETS = {"cnndm": (56, 142), "xsum": (10, 64), "wikihow": (10, 128), "samsum": (10, 64)}
PSEUDO_TARGETS = ("random-3", "lead-3", "salient-r1", "salient-r2", "salient-rl")
OURS = ["paper", "fast"]
WIDE = {"validation": 100, "test": 200}
# Each set's texts and options. An article is rewritten only if more candidates are asked for.
OWN = {
    "google_compression": (1000, {}),
    "reuters_headlines": (300, {"style": "headline"}),
    "cnndm_cased": (60, {"candidates": 6}),
}


class Carried:
    """The BARTScore that came with the beams."""

    def values(self, record):
        return record.meta["bartscore"]


class BeamFeatures(Features):
    def get(self, name, model, target_words):
        return Carried() if name == "bartscore" else super().get(name, model, target_words)


def read_records(args, name, split, limit=None):
    rows = read_rows(args.shared / f"data/{name}/{split}.jsonl.gz", args.limit or limit)
    return [to_record(row, position, Fields()) for position, row in enumerate(rows)]


@cache
def sampler():
    return TextModel("facebook/bart-large-cnn", Runtime())


def widened(args, name, split):
    """The beams and 20 nucleus samples of the same model, which are drawn once and kept in the samples folder."""
    records = read_records(args, f"pool_bart_{name}", split, WIDE[split])
    if not (path := args.samples / f"{name}-{split}.jsonl.gz").exists():
        model = sampler()
        search = model.search(20, Settings("prose", None, decoding="nucleus"))
        search = replace(search, least_tokens=SETS[name][0], most_tokens=SETS[name][1])
        drawn = model.write([record.text for record in records], search)
        args.samples.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress("".join(json.dumps([s.text for s in own]) + "\n" for own in drawn).encode()))
    for record, samples in zip(records, read_rows(path)):
        record.candidates += map(Candidate, samples)
    return records


def measure(records, summaries):
    """Each summary's mean of ROUGE-1, ROUGE-2 and ROUGE-Lsum, its words, and its share of novel bigrams."""
    items = [Item(summary or "", references(record), record.text) for record, summary in zip(records, summaries)]
    scores, shape = Rouge(split=True).score(items), Shape().score(items)
    mean = np.mean([scores[kind] for kind in ("rouge1", "rouge2", "rougeLsum")], axis=0)
    return np.array([mean, shape["words"], shape["novel2"]])


class Test:
    """A test split, with every candidate measured."""

    def __init__(self, records):
        self.pools = Pools(records)
        rows = [measure([r] * len(r.candidates), [c.text for c in r.candidates]) for r in records]
        self.measures = [self.pools.array(row[kind] for row in rows) for kind in range(3)]

    def by(self, scores):
        return np.array([self.pools.picked(values, scores) for values in self.measures])

    def by_reranker(self, reranker):
        return self.by(self.pools.array([score for score, _ in reranker.score(r)] for r in self.pools.records))

    def by_weights(self, fitted, made):
        features = {name: made.get(name, None, fitted.target_words) for name in fitted.weights}
        return self.by(self.pools.table(features) @ [w / fitted.scales[name] for name, w in fitted.weights.items()])

    def baselines(self, first):
        rouge = self.measures[0]
        random = np.array([self.pools.average(values) for values in self.measures])
        return {first: self.by(0 * rouge), "random": random, "minimum": self.by(-rouge), "oracle": self.by(rouge)}


def recombined(records):
    """What `best` composes of the pools' sentences, here with no check and no selector."""
    reranker, summaries = Recombiner(None, Runtime()), []
    for record in records:
        for candidate in record.candidates:
            candidate.evidence = [Evidence(span, [0], None) for span in split_sentences(candidate.text)]
            candidate.aligned = True
        record.candidates += reranker.compose(record)
        summaries.append(record.candidates[np.argmax([score for score, _ in reranker.score(record)])].text)
    return measure(records, summaries)


def compare(validation, records, made, without):
    """Every way to pick. Only the rows that say so use the validation split's references."""
    fitting, test = Pools(validation), Test(records)
    length = round(fmean(count_words(references(record)[0]) for record in validation))

    def fitted(features, target, words=None):
        names = [name for name in feature_names(features, target) if name not in without]
        return test.by_weights(fit(fitting, Fitting(names, target_words=words), target, made)[0], made)

    rows, alone = test.baselines("top beam"), [*feature_names(["paper"], "pool"), "precision", "consensus"]
    rows |= {f"{name} alone": fitted([name], "pool") for name in alone if name not in without}
    rows |= {f"paper, {target}": fitted(["paper"], target) for target in PSEUDO_TARGETS}
    rows["paper, lead-3, told the references' mean length"] = fitted(["paper"], "lead-3", length)
    rows |= {f"ours, {target}": fitted(OURS, target) for target in ("lead-3", "salient-r2", "references")}
    rows["`fast` as shipped"] = test.by_reranker(load(None, Runtime()))
    return rows | {"sentences recombined": recombined(records)}


def gain(values, baseline):
    return 100 * (values[0].mean() / baseline[0].mean() - 1)


def report(results):
    """`results` maps a set to its rows. Each is compared with the set's first row."""
    firsts = {name: next(iter(rows.values())) for name, rows in results.items()}
    ways = list(next(iter(results.values())))

    def cell(name, way):
        values, first = results[name][way], firsts[name]
        against = f" ({gain(values, first):+.1f}%, p {paired_test(values[0], first[0]).p:.2f})"
        return (
            f"{values[0].mean():.1f}{against * (values is not first)}; {values[1].mean():.0f}; {values[2].mean():.0f}"
        )

    print("\nMean ROUGE (change, paired test); words; novel bigrams in %\n")
    means = {way: f"{fmean(gain(rows[way], firsts[name]) for name, rows in results.items()):+.1f}%" for way in ways}
    table(["Pick", *results, "Mean"], ([way, *(cell(name, way) for name in results), means[way]] for way in ways))


def pools(args):
    wide, results = args.part == "wide", {}
    made = (Features if wide else BeamFeatures)(Runtime())
    for name in SETS:
        splits = [widened(args, name, s) if wide else read_records(args, f"pool_bart_{name}", s) for s in WIDE]
        if args.prepare:
            Pools(splits[0] + splits[1]).table({n: made.get(n, None, 0) for n in ("bertscore", "bartscore")})
        else:
            results[name] = compare(*splits, made, args.without)
    if results:
        report(results)


def codex(args):
    """With the check off, `flag` picks as `off` does and also gives the support."""
    from judge import Judge

    records = read_records(args, "pool_xsum_codex", "test")
    test = Test(records)
    report(
        {"pool_xsum_codex": test.baselines("first") | {"`fast` as shipped": test.by_reranker(load(None, Runtime()))}}
    )
    records = records[: args.checked]
    judge, rows = Judge(args.shared, half=True), []
    for label, check in {"off": "flag", "reject": "reject"}.items():
        records = list(esr.Pipeline(check=check).run(records, "rerank"))
        summaries = [record.summary for record in records]
        winners = [next(c for c in reversed(r.candidates) if c.text == r.summary) for r in records]
        figures = [100 * fmean(not c.problems for c in winners), f"{fmean(c.support for c in winners):.2f}"]
        figures += [
            100 * fmean(r.fallback for r in records),
            judge.unsupported_share([r.text for r in records], summaries),
        ]
        rows.append([label, *measure(records, summaries).mean(1).tolist(), *figures])
    header = ["Mean ROUGE", "Words", "Novel bigrams, %", "Passes the check, %", "Support", "Fallback, %"]
    table(["`--check`", *header, "Unsupported by the judge, %"], rows)


def own(args):
    results = {}
    for name, (count, options) in OWN.items():
        records = list(esr.Pipeline(**options).run(read_records(args, name, "test", count)))
        records = [record for record in records if not record.error]
        passing = [next(c for c in r.candidates if not c.problems).text for r in records]
        ways = {"top beam": [r.candidates[0].text for r in records], "first that passes the check": passing}
        ways["`fast`"] = [record.summary for record in records]
        ways["`fast`, `--check off`"] = [r.summary for r in esr.Pipeline(check="off").run(records, "rerank")]
        results[name] = {way: measure(records, summaries) for way, summaries in ways.items()}
    report(results)


if __name__ == "__main__":
    parts = {"beams": pools, "wide": pools, "codex": codex, "own": own}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("part", nargs="?", choices=parts, default="beams")
    parser.add_argument("--limit", type=int, help="texts of each split")
    parser.add_argument("--checked", type=int, help="Codex pools to check")
    parser.add_argument("--samples", type=Path, default=cache_folder() / "samples", help="where the samples are kept")
    parser.add_argument("--without", nargs="+", default=[], metavar="FEATURE", help="bertscore takes hours on a CPU")
    parser.add_argument("--prepare", action="store_true", help="only fill the caches, as is best done on a GPU")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
