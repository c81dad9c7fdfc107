"""The manual's examples that use the sample texts."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = "\n".join((ROOT / name).read_text(encoding="utf-8") for name in ("docs/summarize.md", "docs/check.md"))


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", PAGES, re.DOTALL))
def test_python_examples(code, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("command", re.findall(r"^esr \w+ data/.*", PAGES, re.MULTILINE))
def test_commands(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, shell=True, cwd=ROOT, env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0 and done.stdout, done.stderr
