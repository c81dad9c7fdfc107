import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import json_lines, pairs, parse_lines

import esr
from esr.batch.inputs import Inputs
from esr.batch.journal import Journal, chunks, fingerprint
from esr.models.cache import converted
from esr.protocols import Runtime
from esr.reading import Fields, read

QUICK = ("--selector", "lead", "--rewriter", "concat", "--check", "off")
ESR = str(Path(sys.executable).with_name("esr"))


def tickets(path, number):
    """Records of which the fifth fails."""
    rows = [
        {**row, "text": f"{row['text']} It cost ${n}." * (n != 4)} for n, row in zip(range(number), pairs() * number)
    ]
    path.write_text(json_lines(rows))
    return path


@contextmanager
def disk_of(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_killed_run_resumes_to_the_same_bytes(cli, tmp_path):
    call = ["summarize", tickets(tmp_path / "in.jsonl", 180), *QUICK, "-o"]
    with subprocess.Popen([ESR, *call, tmp_path / "out.jsonl"], stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not any(path.stat().st_size for path in tmp_path.glob("*.partial")):
            time.sleep(0.01)
        run.send_signal(signal.SIGSTOP)
        twin = cli(*call, tmp_path / "out.jsonl")
        run.kill()
    assert twin.status == 2 and "still writing" in twin.err
    assert not (tmp_path / "out.jsonl").exists()
    resumed = cli(*call, tmp_path / "out.jsonl")
    assert (resumed.status, cli(*call, tmp_path / "whole.jsonl").status) == (1, 1) and "Resuming" in resumed.err
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl", "whole.jsonl"]


@pytest.mark.parametrize("suffix", ["jsonl.gz", "csv", "xlsx"])
def test_a_full_disk_loses_nothing(cli, tmp_path, suffix):
    call = ["summarize", tickets(tmp_path / "in.jsonl", 60), *QUICK, "-o"]
    output, whole = tmp_path / f"out.{suffix}", tmp_path / f"whole.{suffix}"
    cli(*call, whole)
    with disk_of(12_000):
        stopped = cli(*call, output)
    assert stopped.status == 2 and "Cannot write" in stopped.err and not output.exists()
    assert "Resuming" in cli(*call, output).err
    assert output.read_bytes() == whole.read_bytes()


def test_other_settings_start_anew_and_leave_the_old_work(cli, tmp_path):
    call = ["summarize", tickets(tmp_path / "in.jsonl", 12), *QUICK, "-o", tmp_path / "out.jsonl"]
    with disk_of(10_000):
        cli(*call)
    assert "is not resumed" in cli(*call, "--style", "headline").err
    styles = {r["settings"]["style"] for r in parse_lines((tmp_path / "out.jsonl").read_text()) if "error" not in r}
    assert styles == {"headline"}
    assert "Resuming" in cli(*call).err


def test_the_fingerprint_follows_content_and_not_time(tmp_path):
    (model := tmp_path / "model").mkdir()
    files = [tmp_path / "a.source", tmp_path / "a.target", model / "head.safetensors", tmp_path / "a.conllu"]
    settings = {"device": "cpu", "selector": str(model), "parser": f"conllu:{files[3]}"}

    def taken(changed=None, column="text", **more):
        for file in files:
            file.write_text("b" if file == changed else "a")
        return fingerprint(Inputs.of(files[:1], Fields(column)), settings | more, "summarize")

    others = [*map(taken, files), taken(column="body"), taken(a_new_option=1)]
    assert taken() == taken() and len({taken(), *others}) == 7


@given(st.integers(0, 500), st.sampled_from([b"", b"\0\0\0\n"]))
def test_a_journal_cut_anywhere_resumes(tmp_path, cut, rubbish):
    records = [esr.Record.new(f"Café {n}\u2028\x1b", n) for n in range(4)]
    journal = Journal(tmp_path / "out", "0" * 12)
    list(journal.results(lambda skip: records[skip:]))
    whole = journal.path.read_bytes()
    journal.path.write_bytes(whole[:cut] + rubbish)
    assert list(journal.results(lambda skip: records[skip:])) == records
    assert journal.path.read_bytes() == whole


def test_endless_input_streams_in_bounded_chunks():
    sizes = [len(chunk) for chunk in islice(chunks(read("Ann left. " * 10 for _ in count())), 8)]
    assert sizes[0] <= 40 and sizes[-1] == sizes[-2] <= 500


def test_no_output_replaces_an_input(cli, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("in/a.source", "in/a.target", "b.txt", "summary.txt"):
        (tmp_path / name).write_text("Ann left.")
    (tmp_path / "link").symlink_to(tmp_path / "b.txt")
    for call in (
        ["summarize", tmp_path / "in", "-o", tmp_path / "in/a.target"],
        ["summarize", tmp_path / "b.txt", "--html", tmp_path / "link"],
        ["check", tmp_path / "b.txt", "--summary", tmp_path / "summary.txt", "-o", tmp_path / "summary.txt"],
    ):
        assert "also an input" in cli(*call).err
    with open(tmp_path / "b.txt") as piped:
        assert subprocess.run([ESR, "summarize", "-", "-o", piped.name], stdin=piped).returncode == 2
    assert {path.read_text() for path in tmp_path.rglob("*.*")} == {"Ann left."}


def test_two_first_runs_convert_once_and_a_torn_cache_heals(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("ESR_CACHE", str(tmp_path))
    program = (
        "import logging, sys; from esr.models.cache import converted; logging.basicConfig(level='INFO');"
        "print(converted(sys.argv[1], None, 'encoder'))"
    )
    command = [sys.executable, "-c", program, tiny / "encoder"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    (first, log), (second, other_log) = (run.communicate() for run in runs)
    assert first == second and (log + other_log).count("Converting") == 1
    weights = Path(first.strip(), "model.bin")
    whole = weights.read_bytes()
    weights.write_bytes(whole[:100])
    Path(f"{weights.parent}.partial").mkdir()
    assert (converted(str(tiny / "encoder"), None, "encoder") / "model.bin").read_bytes() == whole


@pytest.mark.skipif(sys.platform != "linux", reason="Quotas are Linux's.")
def test_a_containers_cpu_quota_limits_the_threads(tmp_path, monkeypatch):
    from esr.models.runtime import engine_settings

    (tmp_path / "cpu.max").write_text("300000 100000\n")
    quota, real_open, exists = "/sys/fs/cgroup/cpu.max", open, os.path.exists
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(os.path, "exists", lambda path: path == quota or exists(path))
    monkeypatch.setattr(
        "builtins.open", lambda p, *a, **k: real_open(tmp_path / "cpu.max" if p == quota else p, *a, **k)
    )
    assert [engine_settings(Runtime("cpu", threads))["intra_threads"] for threads in (0, 5)] == [3, 5]
