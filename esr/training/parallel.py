"""Labelling and building examples on several cores."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from torch.utils.data import DataLoader

from esr.progress import track
from esr.protocols import Runtime

T = TypeVar("T")
R = TypeVar("R")

_CHUNK = 250
_CHUNKS_A_WORKER = 4


def map_on_cores(function: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
    """`function` of each item, in order. Workers are forked, so they share it and the items without a copy."""
    starts: Any = range(0, len(items), _CHUNK)
    workers = min(Runtime().cpu_threads, len(starts) // _CHUNKS_A_WORKER) if sys.platform == "linux" else 1

    def work(start: Any) -> list[R]:
        return [function(item) for item in items[start : start + _CHUNK]]

    forking: dict[str, Any] = {"num_workers": workers, "multiprocessing_context": "fork"} if workers > 1 else {}
    chunks = DataLoader(starts, batch_size=None, collate_fn=work, **forking)
    return list(track((result for chunk in chunks for result in chunk), label, len(items)))
