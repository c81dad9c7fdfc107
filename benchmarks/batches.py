"""Batches: resuming after kills, memory as the input grows, and the rate on Ray.

    python benchmarks/batches.py [kills] [memory] [ray] [--full] [--data RECORDS] [--records N]

`kills` and `memory` use short made-up texts, and the cheapest stages unless `--full` asks for the default ones.
`ray` uses the default stages, on the first N records of `--data` or else on made-up texts.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from common import table

import esr

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from loopback import two_nodes

ESR = [str(Path(sys.executable).with_name("esr")), "summarize", "--quiet"]
CHEAP = ["--selector", "lead", "--rewriter", "concat", "--check", "off"]


def made_up(count):
    names, things = ["Ann", "Tom", "Sue", "Raj", "Eva"], ["barn", "boat", "mill", "shop", "field", "horse", "truck"]
    return (f"{names[n % 5]} sold the {things[n % 7]} for ${n + 100}." for n in range(count))


def saved(texts, path):
    path.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts), encoding="utf-8")
    return path


def finished(output):
    return sum(path.read_bytes().count(b"\n") for path in output.parent.glob(f"{output.name}.*.partial"))


def usage(command):
    """What one whole run used."""
    _, status, used = os.wait4(subprocess.Popen(command).pid, 0)
    assert status == 0, command
    return used


def kills(folder, stages):
    call = [*ESR, saved(made_up(2000), folder / "in.jsonl"), *stages, "-o"]
    output, whole, kept = folder / "killed.jsonl", folder / "whole.jsonl", []
    for mark in (100, 500, 1200):
        with subprocess.Popen([*call, output]) as run:
            while run.poll() is None and finished(output) < max([mark, *(count + 1 for count in kept)]):
                time.sleep(0.01)
            assert run.poll() is None, "The run ended before it was killed."
            run.kill()
        kept.append(finished(output))
    usage([*call, output])
    usage([*call, whole])
    same = output.read_bytes() == whole.read_bytes()
    table(["Records", "Kept at each kill", "Same bytes as an uninterrupted run"], [[2000, kept, same]])


def memory(folder, stages):
    calls = {n: [*ESR, saved(made_up(n), folder / f"{n}.jsonl"), *stages, "-o", folder / "out"] for n in (2000, 20_000)}
    peaks = {count: usage(call).ru_maxrss / 1024 for count, call in calls.items()}
    table(["Records", "Peak MB", "Change, %"], [[n, mb, 100 * (mb / peaks[2000] - 1)] for n, mb in peaks.items()])


def ray(folder, texts):
    """Start-up is taken from a run on the first text alone."""

    def seconds(count, options):
        start = time.perf_counter()
        usage([*ESR, saved(texts[:count], folder / "in.jsonl"), *options, "-o", folder / "out.jsonl"])
        return time.perf_counter() - start

    def row(name, cores, options):
        start, whole = seconds(1, options), seconds(len(texts), options)
        return [name, start, 3600 * (len(texts) - 1) / (whole - start) / cores]

    rows = [row("One process, one thread", 1, ["--threads", "1"])]
    local = (folder / "out.jsonl").read_bytes()
    with two_nodes() as address:
        rows.append(row("Ray, two nodes of one core", 2, ["--ray", address]))
    table(["Run", "Start-up, s", "Records an hour and core"], rows)
    words, same = sum(len(text.split()) for text in texts) / len(texts), (folder / "out.jsonl").read_bytes() == local
    print(
        f"\n{len(texts)} texts of {words:.0f} words, {len(local) / len(texts) / 1000:.0f} kB a record. Equal: {same}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["kills", "memory", "ray"])
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--records", type=int, default=1000)
    args = parser.parse_args()
    for part in args.parts:
        with TemporaryDirectory() as folder:
            if part == "ray":
                texts = (record.text for record in esr.read(args.data)) if args.data else made_up(args.records)
                ray(Path(folder), list(islice(texts, args.records)))
            else:
                {"kills": kills, "memory": memory}[part](Path(folder), [] if args.full else CHEAP)
        print()


if __name__ == "__main__":
    main()
