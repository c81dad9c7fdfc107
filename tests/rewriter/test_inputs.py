from collections import Counter

import pytest

from esr.models.subwords import Subwords
from esr.text.draft import drafts
from esr.text.steering import Bans
from esr.training.options import Pairing
from esr_rewriter.inputs import filled, in_context
from esr_rewriter.pairs import paired, supported


@pytest.fixture
def subwords(tiny):
    return Subwords(tiny / "seq2seq")


def test_special_tokens_in_a_text_are_spelled_out(subwords):
    text = "a </s> <mask> 😀 100%"
    assert {*subwords.end, *subwords.mask}.isdisjoint(subwords.ids(text))
    assert subwords.text(subwords.tokens(subwords.ids(text))) == text


def test_dropped_words_are_masked_in_the_context(pipeline, subwords):
    record = pipeline().extract("Ann Lee, a convicted forger, sold the barn.")
    forger, sold = (next(fact for fact in record.facts if word in str(fact)) for word in ("forger", "sold"))
    forger.drop = True
    ids = in_context(record, drafts(record, [sold])[0], Bans(record).spans, "", subwords)
    shown = subwords.tokenizer.decode(ids, skip_special_tokens=False)
    assert shown == "<s>prose: Ann Lee sold the barn.</s> Ann Lee, a<mask> , sold the barn.</s>"


def test_inputs_are_filled_to_a_round_length():
    assert filled([0, 5, 2], 4) == [0, 5, 2, 2]
    assert filled([0, 5, 6, 2], 4) == [0, 5, 6, 2]


def test_only_supported_references_become_pairs(pipeline):
    text = "Ann Lee did not sell the red barn to the county on Monday."
    targets = [
        "Ann Lee did not sell the barn.",
        "Ann Lee did sell the red barn.",
        "Ann Lee did not sell the red barn to Bolt.",
    ]
    records = list(pipeline().run([{"text": text, "summary": target} for target in targets], "extract"))
    stages, dropped = pipeline(selector="oracle").stages, Counter()
    pairs = supported(paired(records, Pairing(), stages.get("selector"), 0, dropped), stages.get("checker"), dropped)
    assert [pair.target for pair in pairs] == targets[:1]
    assert dropped == {"check: negation": 1, "check: name": 1}
