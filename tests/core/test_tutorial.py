"""docs/tutorial.md, run as it is written on a few made-up abstracts."""

import json
import re
import shlex
from pathlib import Path

import pytest
from samples import NAMES, json_lines

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")


def paper(name, task):
    sentences = [
        f"Many systems struggle with {task}.",
        "Labelled data is scarce, and large models cost much to train.",
        f"{name} proposes a sparse network for {task}.",
        "Experiments cover three public benchmarks.",
    ]
    return {"paper_id": f"{name} {task}", "source": sentences, "target": [sentences[2]]}


@pytest.mark.usefixtures("own_cache")
def test_the_tutorial_adapts_the_selector(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tasks = {"train": ["parsing", "translation", "speech recognition"], "test": ["image search"]}
    for split, own in tasks.items():
        Path(f"{split}.jsonl").write_text(json_lines(paper(name, task) for name in NAMES for task in own))
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    for command in re.findall(r"^esr (.*)", PAGE, re.MULTILINE):
        result = cli(*shlex.split(command))
        assert result.status == 0, result.err
    assert "oracle facts, joined" in result.out
    assert "the shipped span" in Path("tldr-selector/README.md").read_text()
    report = json.loads(cli("evaluate", "adapted.jsonl", "--baseline", "shipped.jsonl", "--format", "json").out)
    assert report["baselines"]["shipped.jsonl"]["differences"]["rouge1"]["mean"] > 3
