"""The GPU path. These tests are skipped on a machine without one."""

import ctranslate2
import pytest
from samples import json_lines, pairs, parse_lines

import esr

pytestmark = pytest.mark.skipif(not ctranslate2.get_cuda_device_count(), reason="There is no GPU.")


def test_a_gpu_finds_the_facts_and_scores_that_a_cpu_does(article):
    on_gpu, on_cpu = (esr.Pipeline(device=device).summarize(article) for device in ("cuda", "cpu"))
    ours, theirs = ({str(fact): fact.score for fact in record.facts} for record in (on_gpu, on_cpu))
    assert len(ours.keys() & theirs.keys()) >= 0.9 * len(theirs)
    assert max(abs(ours[fact] - theirs[fact]) for fact in ours.keys() & theirs.keys()) < 0.2
    assert "library" in on_gpu.summary


def test_the_check_runs_on_a_gpu():
    source = "Acme bought Bolt for $5 million."
    assert esr.check(source, "Acme acquires Bolt for $5 mln", device="cuda").faithful
    assert not esr.check(source, "Acme bought Bolt to escape bankruptcy proceedings.", device="cuda").faithful


def test_a_selector_trained_on_a_gpu_runs_on_a_cpu(cli, tiny, tmp_path, own_cache):
    rows, options = json_lines(pairs()), ("--base", tiny / "encoder", "--epochs", 80, "--rate", 0.01)
    assert cli("train-selector", "-", "-o", tmp_path / "s", *options, stdin=rows).status == 0
    facts = parse_lines(cli("select", "-", "--selector", tmp_path / "s", "--device", "cpu", stdin=rows).out)[0]["facts"]
    assert max(facts, key=lambda fact: fact["score"])["relation"]["text"].startswith("sold")
