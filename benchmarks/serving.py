"""`esr serve` against the command line, after a pin, and under load. Prints the tables of docs/serve.md.

python benchmarks/serving.py DATA
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median, quantiles

import httpx
import psutil
from common import read_rows, table
from running import timed

ESR = Path(sys.executable).with_name("esr")
CLIENTS = 16


@contextmanager
def served():
    """A client of a fresh server on a free port of loopback, and the server's process."""
    with subprocess.Popen([ESR, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(base_url=process.stdout.readline().split()[-1], timeout=600, trust_env=False) as client:
                yield client, psutil.Process(process.pid)
        finally:
            process.terminate()


def post(client, path, body):
    return client.post(path, json=body).raise_for_status().json()


def command_line(rows):
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)
        file.flush()
        lines = subprocess.run([ESR, "summarize", file.name], capture_output=True, check=True).stdout.splitlines()
    return [json.loads(line) for line in lines]


def throughput(client, name, rows, size, start_up):
    """The command line's start-up is taken off, since a server has paid it before the first request."""
    expected, seconds = timed(command_line, rows)
    batch = len(rows) / (seconds - start_up)
    bodies = [rows[start : start + size] for start in range(0, len(rows), size)]
    with ThreadPoolExecutor(CLIENTS) as pool:
        replies, seconds = timed(lambda: list(pool.map(lambda body: post(client, "api/summarize", body), bodies)))
    same = sum(a["summary"] == b["summary"] for a, b in zip(expected, (r for reply in replies for r in reply)))
    rate = len(rows) / seconds
    return f"{len(rows)} {name}", size, f"{batch:.2f}", f"{rate:.2f}", f"{rate / batch:.0%}", f"{same} of {len(rows)}"


def steering(client, rows):
    """As the page asks, rendering included: pin the best fact of an unused sentence, or drop the last chosen one."""
    times = {"First summary": [], "Pin": [], "Drop": []}
    for row in rows:
        first, seconds = timed(post, client, "view/summarize", row)
        times["First summary"].append(seconds)
        facts = json.loads(first["record"])["facts"]
        chosen = [fact for fact in facts if fact["selected"]]
        unused = [fact for fact in facts if all(fact["sentence"] != other["sentence"] for other in chosen)]
        for action, fact in (("pin", max(unused, key=lambda fact: fact["score"])), ("drop", chosen[-1])):
            wish = {"record": first["record"], "action": action, "fact": fact["id"]}
            times[action.title()].append(timed(post, client, "view/steer", wish)[1])
    for name, own in times.items():
        shares = [seconds / first for seconds, first in zip(own, times["First summary"])]
        yield name, f"{median(own):.2f}", f"{median(shares):.0%}", f"{max(shares):.0%}"


def load(client, process, texts, seconds):
    start, numbers = time.monotonic(), count()

    def work(_):
        matched = []
        while time.monotonic() - start < seconds:
            number = next(numbers)
            row = {"id": number, "text": texts[number % len(texts)]}
            reply = client.post("api/summarize", json=row).json()
            matched.append(reply.items() >= row.items() and bool(reply["summary"]))
        return matched

    waits, memory = [], []
    with ThreadPoolExecutor(CLIENTS) as pool:
        results = pool.map(work, range(CLIENTS))
        while time.monotonic() - start < seconds:
            waits.append(1000 * timed(lambda: client.get("health").raise_for_status())[1])
            memory.append(process.memory_info().rss / 1e6)
            time.sleep(0.1)
        matched = [match for own in results for match in own]
    quarters = [median(memory[len(memory) * n // 4 : len(memory) * (n + 1) // 4]) for n in range(4)]
    slow = quantiles(waits, n=100, method="inclusive")[-1]
    yield "Replies with their request's id and text", f"{sum(matched):,} of {len(matched):,}"
    yield "`/health` in ms: median, 99th percentile, slowest", f"{median(waits):.0f}, {slow:.0f}, {max(waits):.0f}"
    yield "Memory in MB, by quarter of the run", ", ".join(f"{size:.0f}" for size in quarters)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=24)
    parser.add_argument("--sentences", type=int, default=200)
    parser.add_argument("--pins", type=int, default=10)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    articles, sentences = (
        [{"id": n, "text": row["text"]} for n, row in enumerate(read_rows(options.data / name))]
        for name in ("cnndm_cased/validation.jsonl.gz", "google_compression/train.jsonl.gz")
    )
    start_up = min(timed(command_line, sentences[-1:])[1] for _ in range(2))
    # No text is sent twice for a timing, because the server remembers its latest rewrites.
    with served() as (client, process):
        rates = [
            throughput(client, "articles", articles[: options.articles], 1, start_up),
            throughput(client, "sentences", sentences[: options.sentences], 1, start_up),
            throughput(client, "sentences", sentences[options.sentences : 2 * options.sentences], 20, start_up),
        ]
        table(["Texts", "In a request", "Command line, texts/s", "HTTP, texts/s", "Share", "Same summary"], rates)
        print()
        pinned = articles[options.articles : options.articles + options.pins]
        table([f"{len(pinned)} articles", "Median s", "Median share", "Largest share"], steering(client, pinned))
        print()
        texts = [row["text"] for row in sentences[2 * options.sentences :]]
        table([f"{CLIENTS} clients for {options.seconds} s", "Result"], load(client, process, texts, options.seconds))


if __name__ == "__main__":
    main()
