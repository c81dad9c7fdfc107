"""`esr train-reranker`: search the features' weights that pick the candidates nearest to references."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from statistics import median

import msgspec
import numpy as np
from numpy.typing import NDArray

from esr.errors import InputError, UsageError
from esr.models.folder import Manifest, write_manifest
from esr.reading import references
from esr.record import Record
from esr.text.rouge import Profile
from esr.text.terms import count_words

from .features import FEATURES, features
from .summscore import Weights, task_of

_STEPS = np.arange(0, 1, 0.025)
_ROUNDS = 6
# The search maximizes a softened pick, which overfits less than the jagged score of a hard one.
_SHARPNESS = 8.0


def search(table: NDArray[np.float64], quality: NDArray[np.float64], present: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Weights that sum to 1, moved towards one feature at a time. `table` is documents by candidates by features."""
    weights = np.full(table.shape[2], 1 / table.shape[2])
    for axis in np.tile(np.eye(len(weights)), (_ROUNDS, 1)):
        rest = weights * (1 - axis)
        trials = np.outer(_STEPS, axis) + np.outer(1 - _STEPS, rest / rest.sum() if rest.any() else axis)
        scores = np.where(present[..., None], _SHARPNESS * table @ trials.T, -np.inf)
        chances = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        weights = trials[np.einsum("dct,dc->t", chances, quality).argmax()]
    return weights


def _fit(records: list[Record], names: Sequence[str]) -> tuple[Weights, dict[str, float]]:
    target = median(count_words(references(record)[0]) for record in records)
    shape = len(records), max(len(record.candidates or []) for record in records)
    table, quality, present = np.zeros((*shape, len(names))), np.zeros(shape), np.zeros(shape, bool)
    for d, record in enumerate(records):
        wanted = [Profile(reference) for reference in references(record)]
        rows = np.array([[row[name] for name in names] for row in features(record, target)])
        table[d, : len(rows)] = rows - rows.mean(0)
        for c, candidate in enumerate(record.candidates or []):
            quality[d, c] = 100 * max(Profile(candidate.text).mean_f1(reference) for reference in wanted)
            present[d, c] = not candidate.problems or all(other.problems for other in record.candidates or [])
    scales = np.maximum(table[present].std(0), 1e-4)
    weights = search(table / scales, quality, present)
    picks = np.where(present, table / scales @ weights, -np.inf).argmax(1)
    documents = np.arange(len(records))
    figures = {
        "first": quality[documents, present.argmax(1)].mean(),
        "random": ((quality * present).sum(1) / present.sum(1)).mean(),
        "fitted": quality[documents, picks].mean(),
        "best": np.where(present, quality, 0).max(1).mean(),
    }
    return Weights(
        dict(zip(names, weights.round(3).tolist())), dict(zip(names, scales.round(5).tolist())), target
    ), figures


def train(records: Sequence[Record], names: Sequence[str] | None, output: Path) -> dict[str, float]:
    if unknown := set(names or []) - set(FEATURES):
        raise UsageError(f"There is no feature {min(unknown)!r}. Known: {', '.join(FEATURES)}.")
    pools = sorted((r for r in records if len(r.candidates or []) > 1), key=task_of)
    if not pools:
        raise InputError("No record has two candidates to choose between. Make them with esr rewrite.")
    settings, figures = {}, dict[str, float]()
    for task, members in groupby(pools, task_of):
        fitted, scores = _fit(own := list(members), names or FEATURES)
        settings[task] = msgspec.to_builtins(fitted)
        figures[f"{task}: texts"] = len(own)
        figures |= {f"{task}: mean of ROUGE-1 and 2 on those texts, {pick} candidate": v for pick, v in scores.items()}
    write_manifest(output, Manifest(stage="reranker", name="fast", settings=settings))
    return figures
