import pytest

from esr import Candidate
from esr.text.draft import assemble, drafts
from esr_reranker.features import Selection

TEXT = "Acme did not close the mill. Bolt hired 40 welders on Monday."


class Scripted:
    """A rewriter that says what it is told to."""

    def __init__(self, *summaries):
        self.summaries = summaries

    def rewrite(self, records):
        return [
            [
                assemble([(text, d.ids, None) for text, d in zip(summary, drafts(record, record.selected))], "prose")
                for summary in self.summaries
            ]
            for record in records
        ]


@pytest.fixture
def chosen(pipeline):
    record = pipeline(selector="lead").select(TEXT)
    for fact in record.facts:
        fact.selected = "clause" in fact.extractors
    return record


def test_only_the_failing_sentence_falls_back(pipeline, chosen):
    record = pipeline(rewriter=Scripted(["Acme closed the mill.", "Bolt hired welders."])).rerank(chosen)
    assert record.summary == "Acme did not close the mill. Bolt hired welders."
    assert record.fallback and "negation" in record.evidence[0].fallback and record.evidence[1].fallback is None


def test_a_failing_sentence_gives_way_to_another_rewrite(pipeline, chosen):
    rewriter = Scripted(
        ["Acme closed the mill.", "Bolt hired welders."], ["Acme didn't close the mill.", "Bolt hired 50 welders."]
    )
    record = pipeline(rewriter=rewriter).rerank(chosen)
    assert (record.summary, record.fallback) == ("Acme didn't close the mill. Bolt hired welders.", False)


@pytest.mark.parametrize(("mode", "problems"), [("flag", 1), ("off", 0)])
def test_other_modes_reject_nothing(pipeline, mode, problems):
    record = pipeline(check=mode).rerank({"text": TEXT, "candidates": ["Bolt hired 50 welders."]})
    assert record.summary == "Bolt hired 50 welders."
    assert len(record.candidates[0].problems) == problems


@pytest.mark.parametrize(
    ("text", "rewrite", "sound"),
    [
        ("The club has the second worst record in the league.", "The club has the worst record in the league.", False),
        ("A woman faces trial after a crash.", "A woman faces after a crash.", False),
        ("The work explores power, money and history.", "The work explores power, money.", False),
        ("The mayor opened a school in the old town.", "The mayor opened a school in.", False),
        ("The young mayor opened a large school in the old town.", "The mayor opened a school.", True),
    ],
)
def test_a_rewrite_may_delete_only_what_is_optional(pipeline, text, rewrite, sound):
    record = pipeline(selector="lead").select(text)
    for fact in record.facts:
        fact.selected = "clause" in fact.extractors
    assert pipeline(rewriter=Scripted([rewrite])).rerank(record).summary == (rewrite if sound else text)


def test_plain_strings_from_any_model_get_evidence(pipeline):
    record = pipeline().rerank(
        {"text": TEXT, "candidates": ["Acme closed the mill.", "", "Bolt hired 40 welders.", "Bolt hired 40 welders."]}
    )
    ((sentence, facts),) = record.explained()
    assert (sentence, facts[0].subject.text) == ("Bolt hired 40 welders.", "Bolt")
    assert {"rouge1", "rouge2", "bleu", "diversity", "length", "consensus"} <= record.candidates[0].features.keys()


def test_with_no_usable_candidate_the_source_speaks(pipeline):
    record = pipeline(selector="lead").rerank({"text": TEXT, "candidates": ["Zenith hired welders."]})
    assert record.summary == "Acme did not close the mill."
    assert "Zenith" in record.evidence[0].fallback


def test_selection_prefers_the_candidate_that_states_the_better_fact(pipeline):
    record = pipeline(selector="lead").select(TEXT)
    record.candidates = [Candidate("Acme did not close the mill."), Candidate("Bolt hired 40 welders."), Candidate("")]
    first, second, empty = Selection().values(record)
    assert first > second > empty == 0
