"""Selectors without a model."""

import math
from collections.abc import Sequence

from esr.protocols import Plain
from esr.record import Record

from .labels import greedy_labels
from .words import WordIndex


class LeadSelector(Plain):
    """The earlier a fact's sentence, the higher its score."""

    def score(self, records: Sequence[Record]) -> list[list[float]]:
        places = ({number: place for place, number in enumerate(WordIndex(r).content, 1)} for r in records)
        return [
            [0.9 / own.get(fact.sentence, math.inf) ** 2 for fact in record.facts or []]
            for record, own in zip(records, places)
        ]


class OracleSelector(Plain):
    """The facts that match the record's reference summary best: the ceiling for any selector."""

    def score(self, records: Sequence[Record]) -> list[list[float]]:
        return [[float(label) for label in greedy_labels(record)] for record in records]
