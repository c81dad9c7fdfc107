"""The `train-` commands on tiny models, and the folders that they write."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from samples import TREEBANK, json_lines, pairs, parse_lines

from esr.models.cache import converted
from esr.training import checkpoint, loop
from esr.training.data import hold_out
from esr.training.parallel import map_on_cores
from esr_selector.labels import greedy_labels, threshold_labels

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture(scope="module")
def data(tmp_path_factory, pipeline):
    path = tmp_path_factory.mktemp("data") / "pairs.jsonl"
    path.write_text("".join(f"{record.to_json()}\n" for record in pipeline().run(pairs(), "extract")))
    return path


@pytest.fixture
def train_text(cli, tiny, data, tmp_path):
    """The quickest trainer: with nothing held out, it converts no model."""

    def train(folder, *more):
        options = ("--mode", "text", "--hold-out", 0, "--batch-tokens", 200, *more)
        start = () if "--start-from" in more else ("--base", tiny / "seq2seq")
        return cli("train-rewriter", data, "-o", tmp_path / folder, *start, *options)

    return train


def figures(result):
    assert result.status == 0, result.err
    rows = (line.strip("| ").split(" | ") for line in result.out.splitlines()[2:])
    return {name: float(value.replace(",", "")) for name, value in rows}


def test_a_parser_learns_its_treebank(cli, tiny, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(TREEBANK * 4)
    options = ("--base", tiny / "encoder", "--epochs", 60, "--rate", 0.01, "--validation", path)
    assert figures(cli("train-parser", path, "-o", tmp_path / "parser", *options))["validation LAS after"] == 100
    out = cli("extract", "-", "--parser", tmp_path / "parser", "--format", "tsv", stdin="Dogs chase cats.").out
    assert "Dogs\tchase\tcats" in out

    path.write_text(TREEBANK.replace("obj", "theme") * 4)
    more = ("--start-from", tmp_path / "parser", "--hold-out", 0, "--epochs", 1)
    assert cli("train-parser", path, "-o", tmp_path / "more", *more).status == 0
    old, new = (json.loads((tmp_path / name / "esr.json").read_text())["settings"] for name in ("parser", "more"))
    assert new["deprels"] == [*old["deprels"], "theme"]


@pytest.mark.parametrize(
    ("model", "base", "labels", "weights"),
    [("span", "t5", "threshold", "--lora"), ("pair", "encoder", "greedy", "--full")],
)
def test_a_selector_learns_its_labels_and_length(cli, tiny, data, tmp_path, model, base, labels, weights):
    options = ("--model", model, "--labels", labels, weights, "--base", tiny / base, "--epochs", 80)
    found = figures(cli("train-selector", data, "-o", tmp_path / "s", *options, "--rate", 0.005))
    assert (found["training texts"], found["validation texts"]) == (11, 1)
    assert found["validation loss after"] < found["validation loss before"]
    assert found["validation F1 after"] == 100 and "validation ROUGE-1 before" in found
    assert (tmp_path / "s/model.safetensors").exists() == (weights == "--full")
    record = parse_lines(cli("select", data, "--selector", tmp_path / "s").out)[0]
    best = {v: max(f["score"] for f in record["facts"] if f["relation"]["text"] == v) for v in ("sold", "slept")}
    assert best["sold"] > best["slept"]
    assert record["length"]["price"] == found["prose summaries: price"]
    assert f"--labels {labels}" in (tmp_path / "s/README.md").read_text()


def test_a_selector_for_mixed_domains_keeps_no_length(cli, tiny, data, tmp_path):
    options = ("--base", tiny / "t5", "--epochs", 1, "--no-fit-length")
    assert "prose summaries: price" not in figures(cli("train-selector", data, "-o", tmp_path / "s", *options))
    assert "lengths" not in (tmp_path / "s/esr.json").read_text()


def test_a_selector_of_the_first_release_scores_and_trains_on(cli, tiny, data, tmp_path):
    """Its head has one output and seven word features, and its manifest names no window."""
    old, options = tmp_path / "old", ("--hold-out", 0, "--epochs", 1)
    assert cli("train-selector", data, "-o", old, "--base", tiny / "encoder", *options).status == 0
    head, manifest = load_file(old / "head.safetensors"), json.loads((old / "esr.json").read_text())
    head |= {name: head[name][:1].clone() for name in ("chosen.weight", "chosen.bias")}
    save_file({**head, "word_features.weight": head["word_features.weight"][:, :7].clone()}, old / "head.safetensors")
    (old / "esr.json").write_text(json.dumps({**manifest, "settings": {"labels": "greedy"}}))
    assert cli("train-selector", data, "-o", tmp_path / "new", "--start-from", old, *options).status == 0
    for folder in (old, tmp_path / "new"):
        facts = parse_lines(cli("select", data, "--selector", folder).out)[0]["facts"]
        assert all(0 < fact["score"] < 1 for fact in facts)


@pytest.mark.parametrize("options", [("--facts", "selected", "--pairs", "all"), ("--mode", "unpaired")])
def test_a_rewriter_trains_and_its_nonsense_falls_back(cli, tiny, data, tmp_path, options):
    found = figures(
        cli("train-rewriter", data, "-o", tmp_path / "r", "--base", tiny / "seq2seq", "--rate", 0.03, *options)
    )
    assert found["prose pairs"] == 11 and found["validation loss after"] < found["validation loss before"]
    result = cli("summarize", "-", "--rewriter", tmp_path / "r", "--selector", "oracle", stdin=json_lines(pairs()[:1]))
    (record,) = parse_lines(result.out)
    assert (record["summary"], record["fallback"]) == ("Ann Lee sold the red barn.", True)
    assert "not a selector" in cli("select", data, "--selector", tmp_path / "r").err


def test_a_rewriter_learns_no_unsupported_reference(cli, tiny, tmp_path):
    rows = [
        *pairs(),
        {"text": "Ann Lee did not sell the red barn.", "summary": "Tom Hale bought a castle."},
        {"text": ""},
    ]
    options = ("--base", tiny / "seq2seq", "--hold-out", 0, "--epochs", 1)
    result = cli("train-rewriter", "-", "-o", tmp_path / "r", *options, stdin=json_lines(rows))
    assert [figures(result)[name] for name in ("dropped rows", "dropped pairs", "prose pairs")] == [1, 1, 12]
    assert "Dropped 1 of 14 records" in result.err and "1 not from one sentence" in result.err


def test_a_whole_text_model_memorizes_and_stops_early(cli, tiny, tmp_path, train_text):
    rows = [row | {"summary": "Rain fell."} for row in pairs()]
    (held := tmp_path / "held.jsonl").write_text(json_lines([{"text": "Sue left.", "summary": "Rain fell at noon."}]))
    options = ("--mode", "text", "--full", "--base", tiny / "seq2seq", "--rate", 0.02, "--steps", 400)
    result = cli("train-rewriter", "-", "-o", tmp_path / "t", *options, "--validation", held, stdin=json_lines(rows))
    assert 0 < figures(result)["step kept"] == figures(result)["steps"] - 30 < 370
    assert (
        parse_lines(cli("rewrite", "-", "--rewriter", tmp_path / "t", stdin="Bob ran.").out)[0]["summary"]
        == "Rain fell."
    )
    assert train_text("more", "--start-from", tmp_path / "t").status == 0
    assert json.loads((tmp_path / "more/esr.json").read_text())["base"] == str(tmp_path / "t")


def test_training_resumes_to_the_same_weights(train_text, tmp_path, monkeypatch):
    train_text("whole")
    save = checkpoint.Checkpoint.save

    def interrupted(self, progress):
        save(self, progress)
        if progress.step == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(checkpoint.Checkpoint, "save", interrupted)
        assert train_text("broken").status != 0
    assert "other data or settings" in train_text("broken", "--seed", 1).err
    assert "Resuming from step 3" in train_text("broken").err
    resumed, whole = (tmp_path / name / "adapter_model.safetensors" for name in ("broken", "whole"))
    assert resumed.read_bytes() == whole.read_bytes()
    assert "finished model" in train_text("whole").err


def test_two_processes_train_one_model(train_text, tiny, data, tmp_path):
    train_text("one")
    with socket.create_server(("127.0.0.1", 0)) as free:
        group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1]), "WORLD_SIZE": "2"}
    command = [Path(sys.executable).with_name("esr"), "train-rewriter", data, "-o", tmp_path / "two", "--mode", "text"]
    command += ["--base", tiny / "seq2seq", "--hold-out", "0", "--batch-tokens", "200"]
    ranks = ({**os.environ, **group, "RANK": rank, "LOCAL_RANK": rank, "CUDA_VISIBLE_DEVICES": ""} for rank in "01")
    processes = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for env in ranks]
    assert ["| steps |" in process.communicate(timeout=300)[0] for process in processes] == [True, False]
    assert [process.returncode for process in processes] == [0, 0]
    one, two = (load_file(tmp_path / name / "adapter_model.safetensors") for name in ("one", "two"))
    learned = [torch.cat([w.flatten().float() for name, w in own.items() if "lora_B" in name]) for own in (one, two)]
    assert torch.cosine_similarity(*learned, dim=0) > 0.97


def test_a_config_file_gives_defaults_and_flags_win(train_text, tmp_path):
    (config := tmp_path / "c.toml").write_text(
        'seed = 7\n[train-rewriter]\nsteps = 3\nbatch-tokens = 9\nterms = "Ours."'
    )
    assert figures(train_text("r", "--config", config))["steps"] == 3
    card = (tmp_path / "r/README.md").read_text()
    assert "seed 7" in card and "batch-tokens 200" in card and "Terms of the data: Ours." in card
    config.write_text("epoch = 3")
    assert "no option 'epoch'" in train_text("s", "--config", config).err


def test_the_papers_config_trains_its_rewriter(cli, tiny, data, tmp_path):
    options = ("--config", "paper", "--base", tiny / "seq2seq", "--steps", 2, "--hold-out", 0)
    assert cli("train-rewriter", data, "-o", tmp_path / "r", *options).status == 0
    card = (tmp_path / "r/README.md").read_text()
    assert "trained in full" in card and "mode unpaired" in card and "rate 3e-05" in card


def test_a_table_and_a_data_set_are_read(cli, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "datasets")
    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    (folder := tmp_path / "set").mkdir()
    (folder / "train.csv").write_text("Body,Gist\n" + "".join(f'"{r["text"]}",{r["summary"]}\n' for r in pairs()))
    options = ("--mode", "text", "--base", tiny / "seq2seq", "--hold-out", 0, "--reference-field", "Gist")
    result = cli("train-rewriter", folder / "train.csv", f"hf:{folder}@train", "-o", tmp_path / "r", *options)
    assert figures(result)["training pairs"] == 24


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (pairs()[:3], (), "Too few rows to train on: 3"),
        ([{"text": "Ann left."}] * 9, (), "--reference-field"),
        (pairs(), ("--reference-field", "gist"), "field 'gist'"),
        (pairs(), ("--text-field", "body"), "'body'"),
        ([row | {"summary": "Unrelated words."} for row in pairs()], (), "one class"),
        (pairs(), ("--start-from", Path(__file__).parents[2] / "rewriter/weights/bart"), "not a selector"),
        (pairs(), ("--start-from", Path(__file__).parents[2] / "selector/weights/pair"), "holds a pair selector"),
        (pairs(), ("--start-from", "newer"), "Upgrade esr"),
        (pairs(), ("--base", "newer"), "--start-from"),
        (pairs(), ("--rank", 3), "has rank"),
        (pairs(), ("--epochs", 0), "--epochs must be above 0"),
    ],
)
def test_a_wrong_run_is_refused_before_training(cli, tmp_path, monkeypatch, rows, options, message):
    monkeypatch.chdir(tmp_path)
    Path("newer").mkdir()
    Path("newer/esr.json").write_text(json.dumps({"format": 2}))
    result = cli("train-selector", "-", "-o", "s", *options, stdin=json_lines(rows))
    assert result.status == 2 and message in result.err and not Path("s").exists()


@pytest.mark.parametrize("label", [greedy_labels, threshold_labels])
def test_a_review_overrides_the_labels(pipeline, label):
    record = pipeline().extract(pairs()[0])
    for fact, wanted in zip(record.facts, before := label(record)):
        fact.pin, fact.drop = not wanted, wanted
    assert any(before) and label(record) == [not wanted for wanted in before]


@given(st.lists(st.integers(0, 30), min_size=1), st.floats(0, 0.5), st.integers(0, 9))
def test_holding_out_loses_nothing_and_leaks_nothing(items, share, seed):
    kept, held = hold_out(items, lambda item: item, share, seed)
    assert kept and sorted(kept + held) == sorted(items) and set(kept).isdisjoint(held)
    assert bool(held) == (share > 0 and len(set(items)) > 1)


def test_work_on_several_cores_keeps_its_order(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    numbers, processes = zip(*map_on_cores(lambda n: (n, os.getpid()), range(2100), "Counting"))
    assert numbers == tuple(range(2100)) and len(set(processes)) == (2 if sys.platform == "linux" else 1)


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
