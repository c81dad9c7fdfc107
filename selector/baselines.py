"""Selectors without a model."""

from collections.abc import Sequence

from esr.protocols import Runtime
from esr.record import Record

from .labels import greedy_labels


class LeadSelector:
    """The earlier a fact's sentence, the higher its score."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        pass

    def score(self, records: Sequence[Record]) -> list[list[float]]:
        return [[0.9 / (1 + fact.sentence) ** 2 for fact in record.facts or []] for record in records]


class OracleSelector:
    """The facts that match the record's reference summary best: the ceiling for any selector."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        pass

    def score(self, records: Sequence[Record]) -> list[list[float]]:
        return [[float(label) for label in greedy_labels(record)] for record in records]
