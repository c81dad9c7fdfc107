"""Fitting, saving and using a re-ranker's weights."""

import json
from typing import get_args

import numpy as np
import pytest
from samples import NAMES, THINGS

import esr
from esr.text.salience import pseudo_target
from esr.training.reranking import Task
from esr_reranker.bartscore import BartScore
from esr_reranker.search import search
from esr_reranker.summscore import SHIPPED
from esr_reranker.weighting import read_weights

TEXT = "Acme did not close the mill. Bolt hired 40 welders on Monday."
POOL = {"text": TEXT, "candidates": ["Bolt hired 40 welders.", "Acme did not close the mill.", "Bolt hired welders."]}


def folder_with(path, **settings):
    (path / "esr.json").write_text(json.dumps({"format": 1, "stage": "reranker", "name": "fast", "settings": settings}))
    return path


@pytest.fixture
def pools(tmp_path):
    """The lead and the reference disagree: the reference is the short last sentence."""

    def write(references):
        rows = []
        for name in NAMES:
            for thing in THINGS:
                lead = f"{name} sold {thing} on Monday. The town slept. Nobody came to see it."
                row = {"text": f"{lead} Rain fell.", "candidates": ["Nobody came to see it.", lead, "Rain fell."]}
                rows.append(row | {"summary": "Rain fell."} if references else row)
        (path := tmp_path / "pools.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return path, rows[0]

    return write


@pytest.mark.parametrize(("references", "wanted", "target"), [(True, 2, "references"), (False, 1, "lead-3")])
def test_training_learns_its_target_and_compares_picks(cli, pipeline, pools, tmp_path, references, wanted, target):
    path, row = pools(references)
    done = cli("train-reranker", path, "-o", out := tmp_path / "out")
    assert all(f"against {target}, {way} pick" in done.out for way in ("first", "random", "consensus", "fitted"))
    assert pipeline(reranker=out).rerank(row).summary == row["candidates"][wanted]
    saved = json.loads((out / "esr.json").read_text())["settings"]["extractive"]
    assert (saved["version"], saved["fitted_to"]) == (2, target)
    assert sum(saved["weights"].values()) == pytest.approx(1, abs=0.01)


def test_a_pseudo_target_reads_no_reference_and_a_loss_is_told(cli, pools, tmp_path):
    runs = [cli("train-reranker", pools(n)[0], "-o", tmp_path / f"{n}", "--target", "salient-r1") for n in (0, 1)]
    assert (tmp_path / "0/esr.json").read_text() == (tmp_path / "1/esr.json").read_text()
    assert "do worse than" in runs[1].err and "do worse than" not in runs[0].err


def test_refitting_keeps_the_other_tasks(cli, pools, tmp_path):
    cli("train-reranker", pools(True)[0], "-o", tmp_path / "out", "--start-from", "fast", "--feature", "support")
    old, new = read_weights(SHIPPED / "fast"), read_weights(tmp_path / "out")
    assert [task for task in old if old[task] != new[task]] == ["extractive"]


def test_model_features_are_cached_and_their_model_is_saved(cli, pipeline, pools, tmp_path, writer, monkeypatch):
    path, row = pools(True)
    command = ["train-reranker", path, "--feature", f"bartscore:{writer}", "--feature", "rouge1", "-o"]
    assert cli(*command, tmp_path / "first").status == 0
    assert pipeline(reranker=tmp_path / "first").rerank(row).candidates[0].features["bartscore"] < 0
    monkeypatch.delattr(BartScore, "values")
    assert cli(*command, tmp_path / "second").status == 0
    assert (tmp_path / "first/esr.json").read_text() == (tmp_path / "second/esr.json").read_text()


def test_the_search_finds_the_feature_that_tells():
    table = np.random.default_rng(0).normal(size=(200, 8, 4)) * [1, 1, 1, 0]
    present = np.arange(8) < np.arange(200)[:, None] % 7 + 2
    quality = np.where(present, table[..., 1], 100 * table[..., 2])
    weights = search(table, quality, present, ["rouge1", "rouge2", "length", "order"])
    assert weights[1] > 0.85 and weights[3] == 0


@pytest.mark.parametrize("kind", ["random-3", "lead-3", "salient-r1", "salient-r2", "salient-rl"])
def test_a_pseudo_target_is_never_empty(kind):
    assert pseudo_target("Rain fell.", kind) == "Rain fell."
    text = "Dogs bark. The old mill shut last year. Rain fell on the old mill. It shut last year."
    target = pseudo_target(text, kind).split("\n")
    assert len(target) == (2 if "salient" in kind else 3) and ("salient" not in kind or "Dogs bark." not in target)


def test_first_version_weights_keep_their_meaning(pipeline, tmp_path):
    weights = {"weights": {"bleu": 0.5, "order": 0.5}, "scales": {"bleu": 0.1, "order": 0.5}, "target_words": 9}
    record = pipeline(reranker=folder_with(tmp_path, article=weights), check="off").rerank(POOL)
    assert [candidate.score for candidate in record.candidates] == [6.0, 5.5, 0.3333]


@pytest.mark.parametrize(("scales", "cause"), [({"wit": 1}, "no feature named 'wit'"), ({}, "no scale")])
def test_weights_that_need_what_is_missing_are_refused(pipeline, tmp_path, scales, cause):
    folder = folder_with(tmp_path, article={"weights": {"wit": 1}, "scales": scales, "target_words": 9})
    with pytest.raises(esr.ModelError, match=cause):
        pipeline(reranker=folder).rerank(POOL)


@pytest.mark.parametrize(("name", "models"), [("fast", set()), ("full", {"bertscore", "bartscore"})])
def test_the_shipped_rerankers_have_every_task(pipeline, name, models):
    tasks = read_weights(SHIPPED / name)
    assert set(tasks) == set(get_args(Task)) and all(set(own.models) == models for own in tasks.values())
    assert pipeline(reranker=name).stages.get("reranker").needs_support == (name == "full")


def test_support_is_weighed_even_with_the_check_off(pipeline, tmp_path):
    folder = folder_with(tmp_path, article={"weights": {"support": 1}, "scales": {"support": 1}, "target_words": 9})
    pool = {"text": TEXT, "candidates": ["Bolt hired 50 welders.", "Bolt hired 40 welders."]}
    record = pipeline(reranker=folder, check="off").rerank(pool)
    assert record.summary == "Bolt hired 40 welders." and not record.candidates[0].problems


def test_an_abstractive_pool_goes_by_consensus_and_not_by_copying(pipeline):
    agreed = ["A firm is taking on new staff.", "A firm is taking on more staff.", "One firm is taking on staff."]
    record = pipeline(check="off").rerank({"text": TEXT, "candidates": [TEXT, *agreed]})
    assert record.summary in agreed and all(candidate.evidence for candidate in record.candidates)


def test_a_ranking_does_not_depend_on_other_records(pipeline):
    others = [{"text": "Rain fell.", "candidates": pool} for pool in (["Rain fell."], ["", "Rain.", "Rain."], [""], [])]
    *rest, last = pipeline(check="off").run([*others, POOL], "rerank")
    assert last.candidates == pipeline(check="off").rerank(POOL).candidates
    assert [record.summary for record in rest] == ["Rain fell.", "Rain.", "Rain fell.", "Rain fell."]
