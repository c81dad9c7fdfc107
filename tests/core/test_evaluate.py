"""`esr evaluate`, its ROUGE against rouge-score's, and its statistics."""

import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from samples import json_lines, pairs

from esr.evaluation.metrics import DUC, ROUGES, Item, Rouge, Shape, mean_scores
from esr.evaluation.statistics import interval, paired_test
from esr.text.porter import stem

SCORER = RougeScorer(list(ROUGES), use_stemmer=True)
PIECES = "a e y ll s ss b t w at bl iz ed ing eed ied ies alli logi bli ion tion ational fulli ness ement ous ic die"
TEXTS = st.lists(
    st.sampled_from(["a", "cat", "Cats", "dying", "die", "of", "3.5", "é", "\n", "-", "ran"]), max_size=25
).map(" ".join)


@pytest.fixture
def evaluate(cli, tmp_path):
    def run(outputs, references, *options):
        for name, rows in (("out", outputs), ("references", references)):
            (tmp_path / f"{name}.jsonl").write_text(json_lines(rows))
        return cli("evaluate", tmp_path / "out.jsonl", "--references", tmp_path / "references.jsonl", *options)

    return run


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=5).map("".join))
def test_stems_are_nltks(word):
    assert stem(word) == (PorterStemmer().stem(word) if len(word) > 3 else word)


@settings(max_examples=300)
@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=3))
def test_rouge_equals_rouge_score(summary, references):
    wanted = {name: [100 * score.fmeasure] for name, score in SCORER.score_multi(references, summary).items()}
    assert Rouge().score([Item(summary, references)]) == wanted


def test_duc_is_mean_recall_of_the_first_bytes():
    item = Item(f"rain fell {'é' * 33} hard", ["rain fell hard", "snow"])
    assert DUC.score([item])["rouge1"] == [pytest.approx(100 * (2 / 3 + 0) / 2)]


def test_sentences_can_be_split_for_lsum():
    item = Item("Bob ran home. Ann sold barns.", ["Ann sold barns. Bob ran home."])
    assert [Rouge(split=split).score([item])["rougeLsum"] for split in (False, True)] == [[50], [100]]


def test_length_and_novelty():
    means = mean_scores([Item("Ann sells two barns", [], "Ann sells barns.")], Shape())
    assert means == pytest.approx({"words": 4, "novel1": 25, "novel2": 200 / 3, "novel3": 100})


def test_intervals_cover_the_mean_and_the_test_is_paired():
    rng = random.Random(0)
    values = [rng.gauss(40, 10) for _ in range(400)]
    mean, low, high = interval(values)
    assert low < mean < high and high - low == pytest.approx(2 * 1.96 * 10 / 20, rel=0.2)
    ahead = paired_test([value + rng.gauss(0.3, 0.5) for value in values], values)
    assert ahead.p < 0.01 and 0 < ahead.low < 0.3 < ahead.high
    assert paired_test([value + (-1) ** n for n, value in enumerate(values)], values).p > 0.5
    assert paired_test(values, values) == (0, 0, 0, 1)


def test_rows_are_matched_by_id_whatever_their_order(evaluate):
    references = [{"id": 1, "summaries": ["Snow fell.", "Rain fell."]}, {"id": 2, "summary": "Ann left town"}]
    outputs = [{"id": "2", "summary": "Ann"}, {"id": "1", "summary": "rain fell"}]
    report = json.loads(evaluate(outputs, references, "--format", "json").out)
    assert [report[name] for name in ROUGES] == [75, 50, 75, 75]
    assert "measure:f1|stem:porter|refs:1-2" in report["signature"] and report["intervals"]["rouge1"] == [50, 100]
    assert "measure:recall" in (text := evaluate(outputs, references, "--duc").out) and "bytes:75" in text


@pytest.mark.parametrize(
    ("outputs", "options", "message"),
    [
        ([{"id": "a", "summary": "x"}], (), "references without a summary: 1 (b)"),
        ([{"id": id, "summary": "x"} for id in "abc"], (), "summaries without a reference: 1 (c)"),
        ([{"id": id, "summary": "x"} for id in "aba"], (), "'a' twice"),
        ([{"id": id, "output": "x"} for id in "ab"], (), "--summary-field"),
        ([{"id": id, "summary": "x"} for id in "ab"], ("--reference-field", "gist"), "field 'gist'"),
        ([{"id": id, "summary": "x"} for id in "ab"], ("--by-stage",), "selected facts"),
        ([{"id": id, "summary": "x"} for id in "ab"], ("--unsupported",), "source text"),
    ],
)
def test_what_cannot_be_scored_is_refused(evaluate, outputs, options, message):
    result = evaluate(outputs, [{"id": id, "summary": "x"} for id in "ab"], *options)
    assert (result.status, result.out) == (2, "") and message in result.err


def test_a_failed_record_scores_nothing(evaluate):
    outputs = [{"id": 0, "summary": "Rain fell."}, {"id": 1, "error": "The text is empty."}]
    result = evaluate(outputs, [{"summary": "Rain fell."}] * 2, "--format", "json")
    assert (json.loads(result.out)["rouge1"], json.loads(result.out)["empty"]) == (50, 1) and "score 0" in result.err


def test_a_baseline_gets_a_paired_test(evaluate, tmp_path):
    (baseline := tmp_path / "baseline.csv").write_text("id,summary\n" + "".join(f"{n},Nothing\n" for n in range(12)))
    report = json.loads(evaluate(pairs(), pairs(), "--baseline", baseline, "--format", "json").out)
    gap = report["baselines"][str(baseline)]["differences"]["rouge1"]
    assert gap["mean"] == 100 and gap["p"] < 0.01
    assert "| ROUGE-1 | 0.00 | +100.00 |" in evaluate(pairs(), pairs(), "--baseline", baseline).out


@pytest.mark.usefixtures("own_cache")
def test_the_scores_that_need_models(evaluate, tiny):
    outputs = [pairs()[0], {"summary": "Ann Lee did not sell a small boat."}]
    options = ("--unsupported", "--bertscore-model", f"{tiny / 'encoder'}@1", "--format", "json")
    report = json.loads(evaluate(outputs, pairs()[:2], *options).out)
    assert report["unsupported"] == 50
    assert report["intervals"]["bertscore"][0] < report["intervals"]["bertscore"][1] == pytest.approx(100, abs=0.1)
    assert "encoder@1" in report["signatures"]["bertscore"]


def test_stages_show_that_the_selector_is_at_fault(cli, tmp_path):
    rows = [{"text": "The town slept. Ann Lee sold the red barn.", "summary": "Ann Lee sold the red barn."}]
    options = ("--selector", "lead", "--words", 4, "--rewriter", "concat", "--check", "off")
    assert cli("summarize", "-", *options, "-o", tmp_path / "out.jsonl", stdin=json_lines(rows)).status == 0
    result = cli("evaluate", tmp_path / "out.jsonl", "--by-stage", "--rewriter", "concat", "--format", "json")
    report = json.loads(result.out)
    assert (report["selector"]["F1"], report["fallback"]) == (0, 0)
    assert report["stages"]["selected facts, joined"]["rouge1"] == report["rouge1"] < 30
    assert [report["stages"][f"oracle facts, {how}"]["rouge1"] for how in ("joined", "rewritten")] == [100, 100]


def test_the_manuals_example(capsys):
    page = (Path(__file__).parents[2] / "docs/evaluate.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("85.7")
