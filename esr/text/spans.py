"""Spans as sets of offsets, and back."""

from collections.abc import Iterable

from esr.record import Span


def offsets(spans: Iterable[Span]) -> set[int]:
    return set[int]().union(*(range(start, end) for start, end in spans))


def runs(positions: set[int]) -> list[Span]:
    starts = sorted(p for p in positions if p - 1 not in positions)
    return list(zip(starts, sorted(p + 1 for p in positions if p + 1 not in positions)))
