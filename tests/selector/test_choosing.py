import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import esr
from esr_selector.calibrate import calibrate, expected_length
from esr_selector.choose import LENGTHS, growth
from esr_selector.coverage import Coverage
from esr_selector.labels import greedy_labels, threshold_labels
from esr_selector.words import WordIndex


@pytest.fixture(scope="module")
def scored(pipeline, article):
    return pipeline().select(article)


def marked(record, flag, *pieces):
    record = copy.deepcopy(record)
    for piece in pieces:
        setattr(next(fact for fact in record.facts if piece in str(fact)), flag, True)
    return record


def test_labels(pipeline):
    record = pipeline().extract({"text": "Ann sold the barn on Monday. Rain fell.", "summary": "Ann sold the barn."})
    assert [str(f) for f, label in zip(record.facts, greedy_labels(record)) if label] == ["(Ann; sold; the barn)"]
    assert threshold_labels(record) == [fact.sentence == 0 for fact in record.facts]


@settings(max_examples=30)
@given(st.randoms(use_true_random=False), st.integers(6, 80))
def test_any_scores_give_a_summary_within_the_budget(pipeline, scored, rng, words):
    record = copy.deepcopy(scored)
    for fact in record.facts:
        fact.score = rng.random()
    summary = pipeline(words=words, rewriter="concat").rewrite(record).summary
    assert 0 < len(summary.split()) <= words
    assert summary.split()[0] not in ("He", "She", "It", "They")


def test_a_word_adds_more_where_the_text_repeats_it_and_less_each_time():
    coverage = Coverage(WordIndex(esr.Record.new("flood town flood")), dict.fromkeys(range(3), 0.5))
    first, other = (coverage.added([position], coverage.count([])) for position in (0, 1))
    second = coverage.added([2], coverage.count([0]))
    assert 1 > first > other > second > 0
    assert coverage.added([0, 2], coverage.count([])) == pytest.approx(first + second)


def test_the_length_follows_the_scores_within_its_bounds(scored):
    record, lengths = copy.deepcopy(scored), []
    for score in (0.0, 0.3, 1.0):
        for fact in record.facts:
            fact.score = score
        lengths.append(expected_length(record).words)
    assert 44 == lengths[0] < lengths[1] < lengths[2] == 88
    assert scored.length == expected_length(scored)


def test_a_few_split_sentences_set_no_length_for_articles(pipeline):
    rows = [{"text": f"Ann sold {n} barns on Monday.", "summary": "Ann sold barns."} for n in range(2, 10)]
    records = list(pipeline().run([*rows, {"text": "Ann sold a barn. Bo left.", "summary": "Ann sold."}], "extract"))
    selector = pipeline().stages.get("selector")
    assert calibrate(records, selector)["prose"]["words"] == LENGTHS["prose"].words
    assert calibrate(records[-2:], selector)["prose"]["words"] < 10


def test_a_repeated_sentence_is_said_once(pipeline):
    text = "The council closed the old bridge on Monday. " * 8 + "Buses now take the ring road. " * 8
    assert pipeline(selector="lead", rewriter="concat").summarize(text).summary.count("bridge") == 1


@pytest.mark.parametrize("style", ["prose", "headline"])
def test_a_pinned_fact_appears_with_its_qualifier(pipeline, scored, style):
    summary = pipeline(style=style).summarize(marked(scored, "pin", "will stay")).summary
    assert "9 p.m." in summary and "if enough volunteers" in summary


def test_a_dropped_fact_does_not_come_back(pipeline, scored):
    assert "March" in pipeline().rerank(scored).summary
    assert "March" not in pipeline().rerank(marked(pipeline().rerank(scored), "drop", "March)")).summary


def test_focus_keep_and_avoid(pipeline, scored):
    assert "volunteers" in pipeline(focus="volunteers").rerank(scored).summary
    assert "shoe shop" in pipeline(keep=["shoe shop"], words=30).rerank(scored).summary
    assert "flood" not in pipeline(avoid=["flood"]).rerank(scored).summary


@pytest.mark.parametrize(
    ("options", "pins", "cause"),
    [
        ({"words": 8}, ["will stay", "donated"], r"need \d+ words, and --words allows 8"),
        ({"keep": ["zebra"]}, [], "the text lacks it"),
        ({"words": 1}, [], "No fact fits"),
    ],
)
def test_wishes_that_cannot_be_met_are_errors(pipeline, scored, options, pins, cause):
    with pytest.raises(esr.RecordError, match=cause):
        pipeline(**options).rewrite(marked(scored, "pin", *pins))


def test_a_headline_is_not_the_writers_preamble(pipeline):
    text = "I checked the logs this morning. The backup server has lost its second disk."
    assert "disk" in pipeline(style="headline", rewriter="concat").summarize(text).summary


def test_a_long_texts_summary_grows_gently_and_reaches_its_conclusion(pipeline, article):
    ending = "In conclusion, the audit found that the county wasted $4 million on the Halvard bridge."
    record = pipeline().select("\n\n".join([article] * 12 + [ending]))
    assert any("Halvard" in fact.statement for fact in record.selected)
    assert growth(500) == 1 < growth(5_000) < growth(50_000) < 5
