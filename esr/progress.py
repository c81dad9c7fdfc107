"""Progress and notices, all on standard error."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("esr")

_QUIET_SECONDS = 2.0
_LOG_SECONDS = 30.0


@lru_cache(256)
def notice(message: str) -> None:
    """Warn once, however often an input is read."""
    log.warning("%s", message)


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, and report the count once the work has lasted long enough to wonder about."""
    terminal = sys.stderr.isatty() and log.isEnabledFor(logging.INFO)
    start = time.monotonic()
    due = start + (_QUIET_SECONDS if terminal else _LOG_SECONDS)
    try:
        for done, item in enumerate(items, 1):
            yield item
            if (now := time.monotonic()) < due:
                continue
            line = f"{label}: {done:,}"
            if total:
                line += f" of {total:,}, about {(now - start) / done * (total - done) / 60:.1f} min left"
            if terminal:
                sys.stderr.write(f"\x1b[K{line}\r")
            else:
                log.info(line)
            due = now + (0.2 if terminal else _LOG_SECONDS)
    finally:
        if terminal:
            sys.stderr.write("\x1b[K")
