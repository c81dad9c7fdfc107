"""How fast 20 candidates are scored, beside the per-candidate fp32 way, and how fast weights are searched."""

import argparse
from pathlib import Path

import bert_score
import numpy as np
import sacrebleu
import torch
from common import read_rows, table
from rouge_score.rouge_scorer import RougeScorer
from running import timed
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from esr.protocols import Runtime
from esr.reading import Fields, to_record
from esr.training.reranking import Fitting
from esr_reranker.pools import Pools
from esr_reranker.train import fit
from esr_reranker.weighting import Features

NAMES = ("rouge1", "rouge2", "bleu", "bertscore", "bartscore")
BART = "facebook/bart-large-cnn"
SOURCE_TOKENS = 510


def per_candidate():
    """The reference libraries, called once for each candidate."""
    rouge, bert = (
        RougeScorer(["rouge1", "rouge2"], use_stemmer=True),
        bert_score.BERTScorer("FacebookAI/roberta-base", 10, device="cpu"),
    )
    tokenizer, bart = AutoTokenizer.from_pretrained(BART), AutoModelForSeq2SeqLM.from_pretrained(BART).eval()

    @torch.inference_mode()
    def score(source, text):
        loss = bart(**tokenizer(source, text_target=text, return_tensors="pt")).loss
        lexical = [own.fmeasure for own in rouge.score(source, text).values()]
        bleu = sacrebleu.sentence_bleu(text, [source], smooth_method="none").score / 100
        return [*lexical, bleu, float(bert.score([text], [source])[2]), -float(loss)]

    return tokenizer, lambda record: np.array([score(record.text, c.text) for c in record.candidates])


def scoring(records, count):
    """On articles that fit every window, so that both ways read all of the text and their values can be compared."""
    (tokenizer, slow), made = per_candidate(), Features(Runtime("cpu"))
    fitting = [record for record in records if 300 < len(tokenizer(record.text).input_ids) <= SOURCE_TOKENS]

    def fast(record):
        return np.transpose([made.get(name, None, 0).values(record) for name in NAMES])

    for warm_up in (slow, fast):
        warm_up(to_record({"text": "Rain fell all day.", "candidates": ["Rain fell."]}, 0, Fields()))
    theirs, ours = (timed(lambda way: np.concatenate([way(r) for r in fitting[:count]]), way) for way in (slow, fast))
    table(
        ["Per candidate, s an article", "esr", "Times as fast"],
        [[theirs[1] / count, ours[1] / count, theirs[1] / ours[1]]],
    )
    print()
    table(["Largest difference in", *NAMES], [["", *(f"{gap:.1e}" for gap in abs(theirs[0] - ours[0]).max(0))]])


def searching(records):
    pools, made = Pools(records[:1000]), Features(Runtime())
    seconds = [timed(fit, pools, Fitting(), "lead-3", made)[1] for _ in range(2)]
    print()
    table(
        ["Documents", "Features, targets and search, s", "Again, with the features known"],
        [[len(pools.records), *seconds]],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--articles", type=int, default=3)
    args = parser.parse_args()
    paths = (args.shared / f"data/pool_bart_{n}/validation.jsonl.gz" for n in ("cnndm", "xsum", "wikihow", "samsum"))
    everything = [to_record(row, 0, Fields()) for path in paths for row in read_rows(path)]
    scoring(everything, args.articles)
    searching(everything)
