"""Re-rankers: a weighted sum of standardized features."""

from pathlib import Path

import msgspec

from esr.errors import ModelError
from esr.models.folder import read_manifest
from esr.protocols import Runtime
from esr.record import Record

from .features import FEATURES, features

SHIPPED = Path(__file__).parent / "weights"


def task_of(record: Record) -> str:
    """Each has weights of its own: a sentence is best cut hard, and an article's chosen facts are best kept."""
    if record.settings.style == "headline":
        return "headline"
    return "sentence" if len(record.sentences or []) == 1 else "article"


class Weights(msgspec.Struct):
    """One task's weights. The scales are saved with them, so no record's score depends on another record."""

    weights: dict[str, float]
    scales: dict[str, float]
    target_words: float

    def score(self, row: dict[str, float]) -> float:
        return round(sum(weight * row[name] / self.scales[name] for name, weight in self.weights.items()), 4)


class SummScore:
    def __init__(self, folder: Path) -> None:
        try:
            self._tasks = msgspec.convert(read_manifest(folder, "reranker").settings, dict[str, Weights])
        except msgspec.ValidationError as error:
            raise ModelError(f"{folder} does not hold re-ranker weights: {error}.") from None
        for fitted in self._tasks.values():
            if missing := [name for name in fitted.weights if name not in FEATURES or not fitted.scales.get(name)]:
                raise ModelError(f"{folder} weighs {missing[0]!r}, which is no feature or has no scale.")

    def score(self, record: Record) -> list[tuple[float, dict[str, float]]]:
        fitted = self._tasks.get(task_of(record)) or self._tasks.get("sentence") or next(iter(self._tasks.values()))
        rows = features(record, fitted.target_words)
        return [(fitted.score(row), {name: row[name] for name in fitted.weights}) for row in rows]


class FirstReranker:
    """No re-ranking: the generator's own order."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        pass

    def score(self, record: Record) -> list[tuple[float, dict[str, float]]]:
        return [(row["order"], {"order": row["order"]}) for row in features(record, 0)]


def load(folder: str | None, runtime: Runtime) -> SummScore:
    return SummScore(Path(folder or SHIPPED / "fast"))


def load_paper(argument: str | None, runtime: Runtime) -> SummScore:
    return SummScore(SHIPPED / "summscore")
