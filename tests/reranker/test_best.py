"""`--quality best`, with a tiny model in the large one's place."""

import pytest

from esr_rewriter.foreign import TextModel

TEXT = (
    "Ann Lee sold the old mill on Monday. She moved to Leeds. Sue Park bought a small boat. "
    "Bolt hired 40 welders. The weather stayed dry."
)


def best(pipeline, *candidates, **options):
    return pipeline(quality="best", **options).rerank({"text": TEXT, "candidates": list(candidates)})


def test_a_failing_sentence_is_dropped_and_the_sound_ones_are_joined(pipeline):
    record = best(
        pipeline,
        "Ann Lee sold the old mill. Bolt hired 50 welders. Sue Park bought a small boat.",
        "Ann Lee sold the old mill. Bolt hired 40 welders. Sue Park bought a yacht in Paris.",
    )
    assert record.summary == "Ann Lee sold the old mill. Bolt hired 40 welders. Sue Park bought a small boat."
    assert all(facts for _, facts in record.explained()) and not record.fallback
    assert pipeline().rerank(record).to_json() == record.to_json()


def test_a_pronoun_keeps_its_neighbour_and_nothing_is_said_twice(pipeline):
    record = best(
        pipeline,
        "Sue Park bought a small boat. Ann Lee sold 3 mills. She moved to Leeds.",
        "Sue Park bought a boat. Ann Lee sold 4 mills. She moved to Leeds.",
    )
    assert record.summary.count("boat") == 1 and "Leeds" not in record.summary


def test_a_sentence_without_a_subject_is_left_out(pipeline):
    record = best(pipeline, "Bolt hired 40 welders. Moved to Leeds. Sue Park sold 7 boats.")
    assert "Moved" not in record.summary and record.summary.startswith("Bolt hired")


def test_sentences_are_chosen_to_fit_the_limit(pipeline):
    record = best(pipeline, "Ann Lee sold the old mill. Sue Park bought a small boat. Bolt hired 40 welders.", words=10)
    assert record.summary == "Ann Lee sold the old mill. Bolt hired 40 welders."


@pytest.fixture
def passages(monkeypatch):
    seen, write = [], TextModel.write
    monkeypatch.setattr(
        TextModel, "write", lambda self, texts, search: seen.extend(texts) or write(self, texts, search)
    )
    return seen


def test_both_models_fill_the_pool_and_steering_holds(pipeline, writer, article, passages):
    record = pipeline(quality="best", rewriter=f"pooled:{writer}", avoid=["grant"], words=40).summarize(article)
    assert {candidate.aligned for candidate in record.candidates if not candidate.repaired} == {True, False}
    assert "council" in passages[0] and "grant" not in passages[0] + record.summary
    assert 15 < len(record.summary.split()) <= 40 and all(facts for _, facts in record.explained())


@pytest.mark.parametrize("options", [{"style": "headline"}, {"keep": ["shoe shop"]}, {"focus": "books"}])
def test_where_the_large_model_cannot_help_it_is_not_used(pipeline, article, passages, options):
    record = pipeline(quality="best", **options).summarize(article)
    assert record.summary == pipeline(**options).summarize(article).summary and not passages
