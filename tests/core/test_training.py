"""Every `train-` command on tiny models, and the folders that they write."""

import json

import pytest
from samples import TREEBANK, json_lines, pairs, parse_lines

from esr.models.cache import converted
from esr.training import loop

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def data(tmp_path):
    (path := tmp_path / "pairs.jsonl").write_text(json_lines(pairs()))
    return path


def test_a_parser_learns_its_treebank(cli, tiny, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(TREEBANK * 4)
    options = ("--base", tiny / "encoder", "--epochs", 60, "--rate", 0.01, "--validation", path)
    assert "| LAS | 100.0 |" in cli("train-parser", path, "-o", tmp_path / "parser", *options).out
    out = cli("extract", "-", "--parser", tmp_path / "parser", "--format", "tsv", stdin="Dogs chase cats.").out
    assert "Dogs\tchase\tcats" in out


@pytest.mark.parametrize(
    ("model", "labels"), [("span", "greedy"), ("span", "threshold"), ("pair", "greedy"), ("pair", "threshold")]
)
def test_either_selector_learns_either_labels(cli, tiny, data, tmp_path, model, labels):
    options = ("--model", model, "--labels", labels, "--base", tiny / "encoder", "--epochs", 80, "--rate", 0.01)
    assert cli("train-selector", data, "-o", tmp_path / "s", *options).status == 0
    facts = parse_lines(cli("select", data, "--selector", tmp_path / "s").out)[0]["facts"]
    best = {verb: max(f["score"] for f in facts if f["relation"]["text"] == verb) for verb in ("sold", "slept")}
    assert best["sold"] > best["slept"]
    assert f"--labels {labels}" in (tmp_path / "s/README.md").read_text()


@pytest.mark.parametrize("mode", ["paired", "unpaired"])
def test_a_rewriter_trains_and_its_nonsense_falls_back(cli, tiny, data, tmp_path, mode):
    options = ("--mode", mode, "--base", tiny / "seq2seq", "--epochs", 1, "--validation", data)
    assert "validation perplexity" in cli("train-rewriter", data, "-o", tmp_path / "r", *options).out
    result = cli("summarize", "-", "--rewriter", tmp_path / "r", "--selector", "oracle", stdin=json_lines(pairs()[:1]))
    (record,) = parse_lines(result.out)
    assert (record["summary"], record["fallback"]) == ("Ann Lee sold the red barn.", True)
    assert "not a selector" in cli("select", data, "--selector", tmp_path / "r").err


def test_training_resumes_to_the_same_weights(cli, tiny, data, tmp_path, monkeypatch):
    def train(folder, *more):
        return cli(
            "train-selector", data, "-o", tmp_path / folder, "--base", tiny / "encoder", "--batch-tokens", 100, *more
        )

    train("whole")
    save = loop._Checkpoint.save

    def interrupted(self, step):
        save(self, step)
        if step == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop._Checkpoint, "save", interrupted)
        assert train("broken").status != 0
    assert "other data or settings" in train("broken", "--seed", 1).err
    assert "Resuming from step 3" in train("broken").err
    for name in ("adapter_model.safetensors", "head.safetensors"):
        assert (tmp_path / "broken" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert "finished model" in train("whole").err


def test_data_without_references_is_refused(cli, tmp_path):
    result = cli("train-selector", "-", "-o", tmp_path / "s", stdin='{"text": "Ann left."}')
    assert result.status == 2 and "--reference-field" in result.err


def test_a_newer_folder_is_refused(cli, data, tmp_path):
    (tmp_path / "esr.json").write_text(json.dumps({"format": 2}))
    assert "Upgrade esr" in cli("select", data, "--selector", tmp_path).err


def test_a_damaged_cache_heals(tiny):
    model = converted(str(tiny / "encoder"), None, "encoder") / "model.bin"
    whole = model.read_bytes()
    model.write_bytes(whole[:100])
    assert (converted(str(tiny / "encoder"), None, "encoder") / "model.bin").read_bytes() == whole


def test_confidence_is_fitted_to_reference_triples(cli, tmp_path):
    rows = [
        {"text": f"{name} left, and it rained.", "triples": [{"subject": name, "relation": "left", "object": ""}]}
        for name in ["Ann", "Bob", "Sue", "Tom"] * 8
    ]
    assert cli("train-confidence", "-", "-o", tmp_path / "c", stdin=json_lines(rows)).status == 0
    left, rained = parse_lines(
        cli("extract", "-", "--extractor", tmp_path / "c", stdin="Raj left, and it rained.").out
    )[0]["facts"]
    assert left["confidence"] > 0.7 > 0.3 > rained["confidence"]


def test_a_reranker_learns_to_pass_over_the_first_candidate(cli, tmp_path):
    rows = json_lines(row | {"candidates": ["The town slept.", row["summary"]]} for row in pairs())
    assert cli("train-reranker", "-", "-o", tmp_path / "w", stdin=rows).status == 0
    records = parse_lines(cli("rerank", "-", "--reranker", tmp_path / "w", stdin=rows).out)
    assert [record["summary"] for record in records] == [row["summary"] for row in pairs()]
