"""Timing a command or a call, and keeping a system's summaries between runs."""

import json
import subprocess
import sys
import time

# A child's peak memory starts from its parent's size, so a small process starts the command and reports on it.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def cost(*command):
    """Seconds, and peak megabytes."""
    done = subprocess.run([sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Failed: {command}\n{done.stderr}")
    seconds, kilobytes = done.stdout.split()
    return float(seconds), round(int(kilobytes) / 1024)


def timed(function, *arguments):
    """The function's result, and its seconds."""
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def kept(path, write, texts):
    """A summary for each text. What the file lacks is written and added to it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+", encoding="utf-8") as file:
        file.seek(0)
        summaries = [json.loads(line) for line in file]
        for summary in write(texts[len(summaries) :]) if len(summaries) < len(texts) else []:
            print(json.dumps(summary), file=file, flush=True)
            summaries.append(summary)
    return summaries[: len(texts)]
