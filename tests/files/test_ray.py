import socket
import subprocess
import sys
import time
from pathlib import Path

import loopback
import pytest
from samples import json_lines, pairs

import esr
from esr.batch.cluster import pool

QUICK = ("--selector", "lead", "--rewriter", "concat", "--check", "off")
ESR = str(Path(sys.executable).with_name("esr"))


@pytest.fixture(scope="module")
def address():
    with loopback.two_nodes() as started:
        yield started


def awaited(find, run):
    """What `find` gives as soon as it gives anything, or its last answer if the run ends or two minutes pass."""
    deadline = time.monotonic() + 120
    while not (found := find()) and run.poll() is None and time.monotonic() < deadline:
        time.sleep(0.02)
    return found


def test_with_a_worker_killed_every_record_comes_once_and_equals_the_local_result(cli, tmp_path, address):
    rows = [{"text": f"{row['text']} It cost ${n}." * (n != 4)} for n, row in enumerate(pairs() * 40)]
    (tmp_path / "in.jsonl").write_text(json_lines(rows))
    call = [ESR, "summarize", "in.jsonl", *QUICK, "-o", "out.jsonl", "--ray", address]
    with subprocess.Popen(call, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        # The frozen worker holds records, so the run cannot end before the other node's worker has started.
        frozen = awaited(loopback.freeze_a_busy_actor, run)
        try:
            on_both_nodes = awaited(lambda: len({actor.ppid() for actor in loopback.actors()}) == 2, run)
        finally:
            if frozen:
                frozen.kill()
        printed, errors = run.communicate(timeout=300)
    assert (run.returncode, bool(frozen), on_both_nodes, printed) == (1, True, True, ""), errors
    local = cli("summarize", tmp_path / "in.jsonl", *QUICK).out.replace(f"{tmp_path}/", "")
    assert (tmp_path / "out.jsonl").read_text() == local


def test_an_error_on_the_cluster_reaches_the_user_without_a_traceback(address):
    call = [ESR, "summarize", "-", "--input-format", "csv", "--ray", address]
    done = subprocess.run(call, input="a,b\n1,2\n", capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (2, "") and "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith("esr: standard input: It is not clear which column")


def test_an_absent_cluster_is_reported_at_once():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        call = [ESR, "summarize", "-", "--ray", f"127.0.0.1:{closed.getsockname()[1]}"]
        done = subprocess.run(call, input="Ann left.", capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "Cannot reach Ray" in done.stderr


def test_actors_fill_the_cpus_and_share_the_gpus():
    assert pool({"CPU": 16}, 2, "auto") == pool({"CPU": 16, "GPU": 1}, 2, "cpu") == (8, 0)
    assert pool({"CPU": 64, "GPU": 2}, 1, "auto") == (16, 0.125)
    with pytest.raises(esr.UsageError, match="no GPU"):
        pool({"CPU": 4}, 1, "cuda")
