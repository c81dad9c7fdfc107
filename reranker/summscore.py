"""Re-rankers: a weighted sum of standardized features."""

from pathlib import Path

from esr.errors import ModelError, UsageError
from esr.protocols import Feature, Runtime
from esr.record import Record

from .features import Order
from .weighting import CHEAP, Features, Weights, read_weights, rounded, tasks_of

SHIPPED = Path(__file__).parent / "weights"


class SummScore:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._tasks, made = read_weights(folder), Features(runtime)
        try:
            self._features = {task: self._features_of(fitted, made) for task, fitted in self._tasks.items()}
        except UsageError as error:
            raise ModelError(f"The weights in {folder} need a feature that is missing. {error}") from error
        self.needs_support = any("support" in fitted.weights for fitted in self._tasks.values())

    @staticmethod
    def _features_of(fitted: Weights, made: Features) -> dict[str, Feature]:
        """The cheap ones explain a candidate even where they weigh nothing."""
        return {n: made.get(n, fitted.models.get(n), fitted.target_words) for n in (*CHEAP, *fitted.weights)}

    def score(self, record: Record) -> list[tuple[float, dict[str, float]]]:
        task = next(task for task in (*tasks_of(record), *self._tasks) if task in self._tasks)
        rows: list[dict[str, float]] = [{} for _ in record.candidates or []]
        for name, feature in self._features[task].items():
            for row, value in zip(rows, feature.values(record), strict=True):
                row[name] = rounded(name, value)
        return [(self._tasks[task].score(row), row) for row in rows]


class FirstReranker(Order):
    """No re-ranking: the generator's own order."""

    def score(self, record: Record) -> list[tuple[float, dict[str, float]]]:
        return [(round(value, 4), {"order": round(value, 4)}) for value in self.values(record)]


def load(folder: str | None, runtime: Runtime) -> SummScore:
    return SummScore(Path(folder or SHIPPED / "fast"), runtime)


def load_full(argument: str | None, runtime: Runtime) -> SummScore:
    return SummScore(SHIPPED / "full", runtime)


def load_paper(argument: str | None, runtime: Runtime) -> SummScore:
    return SummScore(SHIPPED / "summscore", runtime)
