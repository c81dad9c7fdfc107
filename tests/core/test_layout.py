"""The rules of the architecture, and the documented plug-in."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STAGES = ["extractors", "selector", "rewriter", "reranker"]


@pytest.mark.parametrize("package", ["esr", *STAGES])
def test_no_package_imports_a_stage(package):
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py")}
    assert sources
    assert [path for path, code in sources.items() if re.search(r"^\s*(from|import) esr_", code, re.MULTILINE)] == []


def test_shipped_weights_are_small_and_have_cards():
    folders = [folder for stage in STAGES for folder in (ROOT / stage / "weights").iterdir()]
    assert sum(file.stat().st_size for folder in folders for file in folder.iterdir()) < 50e6
    assert all("esr train-" in (folder / "README.md").read_text(encoding="utf-8") for folder in folders)


def test_the_documented_plug_in_works_as_a_package_of_its_own(tmp_path):
    page = (ROOT / "docs/plug-ins.md").read_text(encoding="utf-8")
    (package := tmp_path / "package").mkdir()
    for name, content in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (package / name).write_text(content, encoding="utf-8")
    install = [
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        tmp_path / "site",
        package,
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    done = subprocess.run(
        [
            Path(sys.executable).with_name("esr"),
            "extract",
            "-",
            "--extractor",
            "acronyms",
            "--extractor",
            "clause",
            "--format",
            "tsv",
        ],
        input="The World Health Organization (WHO) issued a warning.",
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "WHO\tstands for\tWorld Health Organization" in done.stdout
    assert "issued" in done.stdout
