import importlib.util
from itertools import product

import numpy as np
import pytest
from samples import TREEBANK

import esr
from esr_extractors.parser.arborescence import best_tree
from esr_extractors.parser.stanza_parser import StanzaParser


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = word and heads[word - 1]
        return word == 0

    return heads.count(0) == 1 and all(map(reaches_root, range(1, len(heads) + 1)))


@pytest.mark.parametrize("seed", range(20))
def test_the_decoder_finds_the_best_tree(seed):
    scores = np.random.default_rng(seed).normal(size=(4, 5))
    trees = filter(is_tree, product(range(5), repeat=4))
    assert tuple(best_tree(scores)) == max(trees, key=lambda heads: scores[range(4), heads].sum())


def test_trees_from_a_conllu_file(pipeline, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(TREEBANK)
    parsed = pipeline(parser=f"conllu:{path}")
    record = parsed.extract("Ann didn’t sell it.\nDogs  chase cats.")
    assert [str(fact) for fact in record.facts] == ["(Ann; didn’t sell; it)", "(Dogs; chase; cats)"]
    with pytest.raises(esr.RecordError, match=r"no tree .* 'Birds"):
        parsed.extract("Dogs chase cats. Birds sing.")


def test_stanza_documents(pipeline):
    from stanza.utils.conll import CoNLL

    def nlp(sentences):
        assert sentences == [["Dogs", "chase", "cats", "."], ["Ann", "did", "n't", "sell", "it", "."]]
        return CoNLL.conll2doc(input_str=TREEBANK)

    record = pipeline(parser=StanzaParser(nlp=nlp)).extract("Dogs chase cats. Ann didn't sell it.")
    assert [str(fact) for fact in record.facts] == ["(Dogs; chase; cats)", "(Ann; didn't sell; it)"]


def test_a_missing_stanza_model_is_named(tmp_path):
    with pytest.raises(esr.ModelError, match=r"stanza\.download"):
        StanzaParser(str(tmp_path))


@pytest.mark.skipif(not importlib.util.find_spec("en_core_web_sm"), reason="spaCy's en_core_web_sm is not installed")
@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee is a nurse in Leeds.",
        "The bridge was designed by Ada Marsh in 1931.",
        "The shop sells apples, pears and plums.",
        "If it rains, the company will not open the park.",
        "The plant, which opened in 1990, plans to hire 200 people.",
        "The minister denied that the firm had paid a bribe.",
    ],
)
def test_spacy_gives_the_same_facts(pipeline, facts, text):
    assert sorted(str(fact) for fact in pipeline(parser="spacy", refiners=[]).extract(text).facts) == sorted(
        str(fact) for fact in pipeline(refiners=[]).extract(text).facts
    )
