"""One thread owns the models, and runs the requests that wait at the same time as one batch."""

from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from esr.pipeline import Pipeline, Stage
from esr.record import Record

# Clients that got their replies together send again within moments of each other.
_GATHER_SECONDS = 0.005


class _Job(NamedTuple):
    records: list[Record]
    stage: Stage
    reply: Future[list[Record]]


class Batcher:
    """The guard bounds how many requests wait, so the queue needs no bound of its own."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._queue = pipeline, SimpleQueue[_Job]()
        Thread(target=self._work, name="esr-models", daemon=True).start()

    def run(self, records: list[Record], stage: Stage) -> list[Record]:
        """Wait for these records' turn, and return their results."""
        self._queue.put(job := _Job(records, stage, Future()))
        return job.reply.result()

    def _work(self) -> None:
        while True:
            for jobs in self._gather():
                self._answer(jobs)

    def _gather(self) -> list[list[_Job]]:
        """The waiting jobs by stage, the least text first, so that a pin does not sit behind a pile of articles."""
        stages, job = defaultdict(list), self._queue.get()
        with suppress(Empty):
            while True:
                stages[job.stage].append(job)
                job = self._queue.get(timeout=_GATHER_SECONDS)
        return sorted(stages.values(), key=lambda jobs: sum(len(r.text) for job in jobs for r in job.records))

    def _answer(self, jobs: list[_Job]) -> None:
        try:
            results = self._pipeline.run((record for job in jobs for record in job.records), jobs[0].stage)
            for job in jobs:
                job.reply.set_result(list(islice(results, len(job.records))))
        except BaseException as error:  # A panic in a Rust library is no `Exception`, and must not end this thread.
            if len(jobs) == 1:
                jobs[0].reply.set_exception(error)
                return
            for job in jobs:  # The error may quote one request, so no other may get it.
                if not job.reply.done():
                    self._answer([job])
