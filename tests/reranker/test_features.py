"""Each feature against its reference implementation."""

import bert_score
import pytest
import sacrebleu
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from writers import SUMMARIES

import esr
from esr import registry
from esr.protocols import Runtime

SOURCE = "The council approved the repair on Tuesday. The library will reopen in March, two years after a flood."
POOL = [*SUMMARIES, SUMMARIES[0], "The council approved", ""]
phrases = st.lists(st.sampled_from(["the", "old", "cat", "sat", "on", "mat"]), max_size=14).map(" ".join)


def values(name, source, candidates, argument=None):
    record = esr.Record.new(source)
    record.candidates = [esr.Candidate(text) for text in candidates]
    return registry.find("feature", name)(argument and str(argument), Runtime("cpu")).values(record)


@given(phrases.filter(bool), st.lists(phrases, min_size=2, max_size=4))
def test_lexical_features_are_rouge_scores_and_sacrebleus(source, pool):
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    for name in ("rouge1", "rouge2"):
        assert values(name, source, pool) == pytest.approx([scorer.score(source, c)[name].fmeasure for c in pool])
    bleus = [sacrebleu.BLEU(smooth_method="none").corpus_score([c], [[source]]) for c in pool]
    assert values("bleu", source, pool) == pytest.approx([b.score / 100 for b in bleus])
    assert values("precision", source, pool) == pytest.approx([b.score / 100 / (b.bp or 1) for b in bleus])
    agreement = [score.fmeasure for other in pool[1:] for score in scorer.score(other, pool[0]).values()]
    assert values("consensus", source, pool)[0] == pytest.approx(sum(agreement) / len(agreement))


def test_diversity_counts_ngrams_and_length_the_distance():
    assert values("diversity", SOURCE, ["a b a b", ""]) == pytest.approx([(2 / 4 + 2 / 3 + 1) / 3, 0])
    assert values("length", SOURCE, ["a b c", "a b c d e f g"], 3) == [1, 1 / 4]


def test_bertscore_is_bert_scores_within_int8s_error(quick_cache):
    model = "distilbert/distilroberta-base"
    theirs = bert_score.score(POOL[:-1], [SOURCE] * len(POOL[:-1]), model_type=model, num_layers=5)[2]
    assert values("bertscore", SOURCE, POOL, model) == pytest.approx([*theirs.tolist(), 0], abs=0.01)
    late = "Dogs bark at night. " * 130 + SOURCE
    scorer = registry.find("feature", "bertscore")(model, Runtime("cpu"))
    with_it, without = (scorer.compare([SOURCE], text)[0].precision for text in (late, late[: -len(SOURCE)]))
    assert with_it > without + 0.08


def test_bartscore_is_a_plain_forward_pass(writer):
    tokenizer = transformers.AutoTokenizer.from_pretrained(writer)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(writer).eval()
    with torch.no_grad():
        theirs = [-float(model(**tokenizer(SOURCE, text_target=c, return_tensors="pt")).loss) for c in POOL]
    assert values("bartscore", SOURCE, POOL, writer) == pytest.approx(theirs, abs=1e-4)
    assert values("bartscore", f"{SOURCE} " * 9, POOL, writer)[0] == pytest.approx(theirs[0], abs=0.1)
    with pytest.raises(esr.RecordError, match="BARTScore reads 128"):
        values("bartscore", SOURCE, [SOURCE * 9], writer)


def test_bleurt_loads_a_bert_with_one_output(tmp_path):
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(SOURCE.lower().split()))]
    (tmp_path / "vocab.txt").write_text("\n".join(vocabulary))
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), max_position_embeddings=64, num_labels=1, initializer_range=1.0, **sizes
    )
    model = transformers.BertForSequenceClassification(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer = transformers.BertTokenizer.from_pretrained(tmp_path)
    with torch.no_grad():
        theirs = [float(model(**tokenizer([SOURCE], [c], return_tensors="pt")).logits) for c in SUMMARIES]
    assert values("bleurt", SOURCE, SUMMARIES, tmp_path) == pytest.approx(theirs, abs=1e-4)
    assert len(set(theirs)) == len(theirs) == len(values("bleurt", SOURCE * 9, SUMMARIES, tmp_path))
    with pytest.raises(esr.ModelError, match="does not load"):
        values("bleurt", SOURCE, SUMMARIES, tmp_path.parent)
