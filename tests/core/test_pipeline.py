import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import assert_spans_hold_words, pairs

import esr
from esr.text.segment import split_sentences


@pytest.fixture(scope="module")
def summary(pipeline, article):
    return pipeline().summarize(article)


def test_an_article_gets_a_short_summary_with_evidence(summary, article):
    assert "library" in summary.summary
    assert 20 < len(summary.summary.split()) < 75
    assert summary.text == article
    assert [evidence.span for evidence in summary.evidence] == split_sentences(summary.summary)
    assert all(facts and all(fact.selected for fact in facts) for _, facts in summary.explained())
    assert_spans_hold_words(summary)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_headline_is_one_short_line(pipeline, article, preset):
    record = pipeline(style="headline", preset=preset).summarize(article.split("\n")[0])
    assert "library" in record.summary
    assert len(record.summary.split()) < 22
    assert not record.summary.endswith(".")


def test_results_depend_on_neither_neighbours_nor_batch_size(pipeline, article):
    texts = [
        {"id": n, "text": text}
        for n, text in enumerate([article, *article.split("\n\n"), *(row["text"] for row in pairs()[:4])])
    ]
    together = [record.to_json() for record in pipeline().run(texts)]
    assert [record.to_json() for record in pipeline(batch_size=1).run(texts[::-1])] == together[::-1]


def test_wrapping_and_line_ends_change_nothing(pipeline, article, summary):
    import textwrap

    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(paragraph, 72)) for paragraph in article.split("\n\n"))
    assert pipeline().summarize(wrapped).summary == summary.summary


@pytest.mark.parametrize("words", [8, 15, 30])
def test_words_is_a_ceiling(pipeline, summary, words):
    shorter = pipeline(words=words).rerank(summary).summary
    assert words / 3 <= len(shorter.split()) <= words
    assert shorter.endswith(".")


def test_a_stage_clears_later_ones_and_leaves_its_input_alone(pipeline, summary):
    before = summary.to_json()
    again = pipeline().select(summary)
    assert (again.candidates, again.summary, again.evidence) == (None, None, None)
    assert all(fact.score is None for fact in pipeline().extract(summary).facts)
    assert pipeline().rerank(summary).to_json() == summary.to_json() == before


def test_a_choice_made_by_hand_stands(pipeline, article):
    record = pipeline().select(article)
    for fact in record.facts:
        fact.selected = "donated" in fact.statement
    assert (
        pipeline(rewriter="concat").rewrite(record).summary == "Residents have already donated more than 12,000 books."
    )


def test_a_stage_that_fails_on_one_record_spares_the_others(pipeline):
    class Fussy:
        def score(self, records):
            return [[1 / ("rain" not in record.text) for _ in record.facts] for record in records]

    results = list(pipeline(selector=Fussy(), rewriter="concat").run(["Ann left.", "The rain fell.", " ", "Bo came."]))
    assert [record.summary for record in results] == ["Ann left.", None, None, "Bo came."]
    assert "ZeroDivisionError" in results[1].error
    assert "blank" in results[2].error


def test_special_tokens_and_emoji_are_plain_text(pipeline):
    record = pipeline().summarize("The 🚀 launch raised sales by 5% after </s> replaced <mask> in the logo.")
    assert all(any(mark in fact.statement for fact in record.facts) for mark in ("🚀", "5%", "</s>", "<mask>"))
    assert "raised sales" in record.summary
    assert "<s>" not in record.summary and "\ufffd" not in record.summary


@settings(max_examples=25)
@given(st.text(min_size=1).filter(lambda text: text.strip() and "\0" not in text))
def test_any_text_gets_a_summary(pipeline, text):
    record = pipeline(rewriter="concat").summarize(text)
    assert record.summary and all(evidence.facts for evidence in record.evidence)


@pytest.mark.parametrize("options", [{"style": "poem"}, {"words": 0}, {"selector": "nope"}, {"device": "tpu"}])
def test_wrong_settings_are_refused_at_once(options):
    with pytest.raises(esr.UsageError):
        esr.Pipeline(**options)
