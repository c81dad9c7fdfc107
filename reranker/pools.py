"""Many records' candidates as arrays of documents by candidates, for fitting and comparing re-rankers."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from esr.protocols import Feature
from esr.record import Record
from esr.text.rouge import Profile

from .feature_cache import cached_values
from .features import profiles
from .search import Floats, picks
from .weighting import models_of, rounded


def mean_rouge(candidate: Profile, target: Profile) -> float:
    """The mean of ROUGE-1, ROUGE-2 and ROUGE-L F1, in points."""
    return 100 * (2 * candidate.mean_f1(target) + candidate.rouge_l(target).f1) / 3


class Pools:
    """`present` marks the candidates that could be picked: not padding, not empty, and not rejected."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records, self._columns = records, dict[int, tuple[Feature, Floats]]()
        self._shape = len(records), max(len(record.candidates or []) for record in records)
        self._real = self.array([1] * len(record.candidates or []) for record in records) > 0
        sound = self.array(
            [bool(c.text.strip()) and not (c.problems and r.settings.check == "reject") for c in r.candidates or []]
            for r in records
        )
        self.present = np.where(sound.any(1, keepdims=True), sound > 0, self._real)

    def array(self, rows: Iterable[Sequence[float]]) -> Floats:
        values = np.zeros(self._shape)
        for own, row in zip(values, rows, strict=True):
            own[: len(row)] = row
        return values

    def table(self, features: Mapping[str, Feature]) -> Floats:
        """Documents by candidates by features, each document's less their mean. A feature is computed once."""
        new = {name: feature for name, feature in features.items() if id(feature) not in self._columns}
        costly = {name: cached_values(name, new[name], model, self.records) for name, model in models_of(new).items()}
        columns = {name: np.zeros(self._shape) for name in new}
        for number, record in enumerate(self.records):
            for name, feature in new.items():
                values = [
                    rounded(name, v) for v in (costly[name][number] if name in costly else feature.values(record))
                ]
                columns[name][number, self._real[number]] = np.subtract(values, np.mean(values))
        self._columns |= {id(feature): (feature, columns[name]) for name, feature in new.items()}
        return np.stack([self._columns[id(feature)][1] for feature in features.values()], axis=2)

    def quality(self, targets: Iterable[Sequence[str]]) -> Floats:
        """Each candidate's mean ROUGE against the best of its record's targets."""
        wanted = ([Profile(text) for text in texts] for texts in targets)
        return self.array(
            [max(mean_rouge(own, target) for target in theirs) for own in profiles(record)]
            for record, theirs in zip(self.records, wanted)
        )

    def picked(self, values: Floats, scores: Floats) -> Floats:
        """The value of each document's best-scored candidate."""
        return values[np.arange(len(values)), picks(scores, self.present)]

    def average(self, values: Floats) -> Floats:
        """What a random pick gives each document on average."""
        means: Floats = (values * self.present).sum(1) / self.present.sum(1)
        return means
