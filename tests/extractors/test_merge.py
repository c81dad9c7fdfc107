import pytest
from hypothesis import given
from hypothesis import strategies as st

from esr import Fact, Part
from esr_extractors.merge import Merger

TAIL = "the old mill by the river at the edge of the town"


def fact(subject, relation, object_, extractor="a", confidence=0.5):
    parts = {"subject": Part(subject, []), "relation": Part(relation, []), "object": Part(object_, [])}
    return Fact(id=0, sentence=0, extractors=[extractor], confidence=confidence, **parts)


def test_near_duplicates_become_the_more_confident_fact():
    (kept,) = Merger().refine(None, [fact("Ann", "sold", TAIL), fact("Ann", "then sold", TAIL, "b", 0.9)])
    assert (kept.relation.text, kept.extractors) == ("then sold", ["a", "b"])


@pytest.mark.parametrize(
    "other",
    [
        ("Ann", "never sold 2", TAIL),
        ("Ann", "sold 3", TAIL),
        ("Ann", "sold 2", f"{TAIL} Bath"),
        ("Ann", "may sold 2", TAIL),
    ],
)
def test_a_negation_number_name_or_hedge_keeps_facts_apart(other):
    assert len(Merger("0.5,0.1").refine(None, [fact("Ann", "sold 2", TAIL), fact(*other)])) == 2


phrases = st.lists(st.sampled_from(["a", "b", "c", "not", "5", "Ann"]), max_size=4).map(" ".join)


@given(st.lists(st.builds(fact, phrases, phrases, phrases, st.sampled_from("xyz"), st.floats(0, 1)), max_size=12))
def test_merging_is_idempotent(found):
    once = Merger("0.5,0.4").refine(None, found)
    assert Merger("0.5,0.4").refine(None, once) == once
