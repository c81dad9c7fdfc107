"""Running steps that depend on each other in a few processes. A finished step is never run again."""

import gc
import multiprocessing
import os
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from fnmatch import fnmatch
from typing import NamedTuple


class Step(NamedTuple):
    name: str
    action: Callable[[], None]
    needs: tuple[str, ...] = ()


def needed(steps, patterns):
    """The steps whose names match a pattern, and all that they need."""
    wanted = {step.name for step in steps if any(fnmatch(step.name, pattern) for pattern in patterns)}
    while more := {name for step in steps if step.name in wanted for name in step.needs} - wanted:
        wanted |= more
    return [step for step in steps if step.name in wanted]


def _perform(action, log):
    start = time.monotonic()
    with log.open("a") as file:
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
            os.dup2(file.fileno(), stream.fileno())
    try:
        action()
    except Exception:
        traceback.print_exc()
        return None
    finally:
        sys.stdout.flush()
        gc.collect()
        if torch := sys.modules.get("torch"):
            torch.cuda.empty_cache()
    return time.monotonic() - start


def _worker():
    """A process that keeps its imports from step to step. Each is a pool of its own, so that it crashes alone."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def run_steps(steps, logs, workers):
    """Run each step as soon as those that it needs are done, earlier ones first. Returns the names of those undone."""
    logs.mkdir(parents=True, exist_ok=True)
    done = {step.name for step in steps if (logs / f"{step.name}.done").exists()}
    waiting, idle, running = [s for s in steps if s.name not in done], [_worker() for _ in range(workers)], {}
    start = time.monotonic()
    while True:
        for step in [step for step in waiting if done.issuperset(step.needs)][: len(idle)]:
            waiting.remove(step)
            worker = idle.pop()
            running[worker.submit(_perform, step.action, logs / f"{step.name}.log")] = step, worker
        if not running:
            return [step.name for step in steps if step.name not in done]
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            step, worker = running.pop(future)
            try:
                seconds = future.result()
            except BrokenProcessPool:
                seconds = None
            if seconds is None:
                worker.shutdown()
            else:
                done.add(step.name)
                (logs / f"{step.name}.done").touch()
            idle.append(_worker() if seconds is None else worker)
            outcome = f"failed, see {step.name}.log" if seconds is None else f"{seconds:.0f} s"
            print(f"[{time.monotonic() - start:4.0f} s] {step.name}: {outcome}", file=sys.stderr, flush=True)
