import random

from hypothesis import given
from hypothesis import strategies as st
from samples import json_lines, pairs

from esr_reranker.check.claims import labelled_claims
from esr_reranker.check.corruptions import Corpus, Corrupter
from esr_reranker.check.entailment import tokens

SOURCE = ["Mayor Ann Lee has opened a school in Bath with 12 teachers.", "The firm of Tom Hale was sold for 40 pounds."]


@given(st.integers())
def test_a_corruption_is_never_the_claim_itself(seed):
    source = [tokens(sentence) for sentence in SOURCE]
    claim = list(source[0])
    assert Corrupter(source, Corpus(source), random.Random(seed))(claim) != source[0]
    assert claim == source[0]


def test_a_reference_is_labelled_by_what_its_source_holds(pipeline):
    kept, invented = "Ann Lee opened a school in Bath.", "Ann Lee opened a school in Leeds."
    record = pipeline().extract({"text": " ".join(SOURCE), "summary": f"{kept}\n{invented}"})
    labels = {claim: supported for _, claim, supported in labelled_claims(record, Corpus([]), random.Random(0))}
    assert labels.pop(kept) is True
    assert labels.pop(invented) is False
    assert list(labels.values()) == [False]


def test_a_trained_checker_loads_with_its_flag(cli, tiny, tmp_path, own_cache):
    options = ("--base", tiny / "encoder", "--epochs", 1)
    assert "validation loss" in cli("train-checker", "-", "-o", tmp_path / "c", *options, stdin=json_lines(pairs())).out
    row = json_lines([{"text": SOURCE[0], "summary": "Ann Lee has founded an academy."}])
    assert cli("check", "-", "--checker", tmp_path / "c", stdin=row).out != cli("check", "-", stdin=row).out
    assert "not a selector" in cli("select", "-", "--selector", tmp_path / "c", stdin=row).err
