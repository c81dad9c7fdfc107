"""A re-ranker's weights, and the kinds of pool that have their own."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Literal

import msgspec

from esr import registry
from esr.errors import ModelError
from esr.models.folder import read_manifest
from esr.protocols import Feature, Runtime
from esr.record import Record
from esr.text.boilerplate import content_of

from .features import profile, profiles

CHEAP = ("rouge1", "rouge2", "bleu", "precision", "diversity", "length", "consensus", "order")
# A pool with less of its bigrams from the source is abstractive. There, the candidate that copies most is a poor one.
_COPIED_SHARE = 0.6


def _own_task(record: Record) -> str:
    if record.settings.style == "headline":
        return "headline"
    return "sentence" if len(content_of(record)) == 1 else "article"


def is_foreign(record: Record) -> bool:
    """Whether some of the pool was not written from facts."""
    return any(candidate.aligned or candidate.evidence is None for candidate in record.candidates or [])


def tasks_of(record: Record) -> list[str]:
    """The record's task, then those whose weights stand in for it.

    Of our own rewrites, a sentence is best cut hard, and an article's chosen facts are best kept.
    """
    own = [_own_task(record), "sentence"]
    if not is_foreign(record):
        return own
    copied = fmean([p.rouge2(profile(record.text)).precision for p in profiles(record) if p.bigrams] or [0])
    return ["extractive", "abstractive", *own] if copied >= _COPIED_SHARE else ["abstractive", "extractive", *own]


class Weights(msgspec.Struct):
    """One task's weights. The scales are saved with them, so no record's score depends on another record."""

    weights: dict[str, float]
    scales: dict[str, float]
    target_words: float
    version: Literal[1, 2] = 1
    models: dict[str, str] = {}
    fitted_to: str = "references"

    def __post_init__(self) -> None:
        if missing := [name for name in self.weights if not self.scales.get(name)]:
            raise ValueError(f"{missing[0]!r} has no scale")
        if self.version == 1:  # Its `bleu` has no brevity penalty.
            self.weights, self.scales = (
                {"precision" if name == "bleu" else name: value for name, value in table.items()}
                for table in (self.weights, self.scales)
            )
            self.version = 2

    def score(self, row: Mapping[str, float]) -> float:
        return round(sum(weight * row[name] / self.scales[name] for name, weight in self.weights.items()), 4)


def read_weights(folder: Path) -> dict[str, Weights]:
    try:
        if tasks := msgspec.convert(read_manifest(folder, "reranker").settings, dict[str, Weights]):
            return tasks
    except msgspec.ValidationError as error:
        raise ModelError(f"{folder} does not hold re-ranker weights: {error}.") from None
    raise ModelError(f"{folder} holds no weights.")


class Features:
    """Features by name. Each is made once, however many tasks weigh it."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._made = runtime, dict[tuple[str, str | None], Feature]()

    def get(self, name: str, model: str | None, target_words: float) -> Feature:
        key = name, str(target_words) if name == "length" else model
        if key not in self._made:
            self._made[key] = registry.find("feature", name)(key[1], self._runtime)
        return self._made[key]


def models_of(features: Mapping[str, Feature]) -> dict[str, str]:
    return {name: model for name, feature in features.items() if (model := getattr(feature, "argument", None))}


def rounded(name: str, value: float) -> float:
    """As the output shows it, so that a score can be worked out from there. BLEU against an article is tiny."""
    return float(f"{value:.4g}") if name == "bleu" else round(float(value), 4)
