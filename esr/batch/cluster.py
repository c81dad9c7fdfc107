"""The pipeline on Ray Data: one task reads, a pool of actors works, and the results return in order."""

import logging
import os
import socket
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout, suppress
from itertools import islice
from math import ceil
from typing import Any

import msgspec

from esr.batch.inputs import Inputs
from esr.batch.journal import chunks
from esr.errors import EsrError, UsageError
from esr.pipeline import Pipeline, Stage
from esr.record import Record

_ACTORS_PER_GPU = 8
_CONNECT_SECONDS = 10


def _encode(records: list[Record] | EsrError) -> dict[str, Any]:
    """An error that ends the run travels as data, so that the user gets its message and no remote traceback."""
    if isinstance(records, EsrError):
        return {"records": b"[]", "error": str(records)}
    return {"records": msgspec.json.encode(records), "error": ""}


def _decode(row: Mapping[str, Any]) -> list[Record]:
    if row["error"]:
        raise EsrError(row["error"])
    return msgspec.json.decode(row["records"], type=list[Record])


def _read(_: object, inputs: Inputs, skip: int, folder: str) -> Iterator[dict[str, Any]]:
    """Should this task be killed, its second try gives the same chunks."""
    os.chdir(folder)
    try:
        yield from map(_encode, chunks(islice(inputs.records(), skip, None)))
    except EsrError as error:
        yield _encode(error)


class Worker:
    """An actor. Its pipeline loads each model once."""

    def __init__(self, settings: dict[str, Any], stage: Stage, folder: str) -> None:
        with suppress(OSError):  # Where the node has it, relative model folders mean what they do to the user.
            os.chdir(folder)
        self._settings, self._stage = settings, stage
        self._pipeline: Pipeline | None = None

    def __call__(self, row: Mapping[str, Any]) -> dict[str, Any]:
        try:
            self._pipeline = self._pipeline or Pipeline(**self._settings)
            return _encode(list(self._pipeline.run(_decode(row), self._stage)))
        except EsrError as error:
            return _encode(error)


def pool(resources: Mapping[str, float], threads: int, device: str) -> tuple[int, float]:
    """How many actors a cluster holds, and each one's share of a GPU."""
    actors, gpus = int(resources.get("CPU", 0)) // threads, int(resources.get("GPU", 0)) * (device != "cpu")
    if not actors or (device == "cuda" and not gpus):
        raise UsageError(f"The Ray cluster has no {'GPU' if actors else f'room for an actor of {threads} CPUs'}.")
    if not gpus:
        return actors, 0.0
    each = min(_ACTORS_PER_GPU, ceil(actors / gpus))
    return min(actors, each * gpus), 10_000 // each / 10_000


def _connect(address: str) -> Any:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    warnings.filterwarnings("ignore", module=r"(ray|urllib3)\.")
    try:
        import ray.data
    except ImportError as error:
        raise UsageError("--ray needs an extra: pip install 'esr[ray]'.") from error
    try:
        if address != "auto":  # Ray itself would retry for minutes.
            host, _, port = address.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(
            f"Cannot reach Ray at {address} ({error}). Give the head node's HOST:PORT, or auto."
        ) from error
    return ray


def results(address: str, inputs: Inputs, skip: int, settings: dict[str, Any], stage: Stage) -> Iterator[Record]:
    """The results of all but the first `skip` records."""
    with redirect_stdout(sys.stderr):  # Ray reports a lost worker on standard output, among the results.
        ray = _connect(address)
        try:
            for row in _dataset(ray, inputs, skip, settings, stage).iter_rows():
                yield from _decode(row)
        finally:
            ray.shutdown()


def _dataset(ray: Any, inputs: Inputs, skip: int, settings: dict[str, Any], stage: Stage) -> Any:
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order, context.enable_progress_bars = True, False
    context.target_max_block_size = 1  # So that each chunk is a task of its own.
    threads = settings["threads"] or 1
    actors, gpus = pool(ray.cluster_resources(), threads, settings["device"])
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    start = ray.data.from_items([{"start": 0}])
    return start.flat_map(_read, fn_args=(inputs, skip, os.getcwd()), num_cpus=0, label_selector=here).map(
        Worker,
        fn_constructor_args=({**settings, "threads": threads}, stage, os.getcwd()),
        compute=ray.data.ActorPoolStrategy(size=actors),
        num_cpus=threads,
        num_gpus=gpus,
    )
