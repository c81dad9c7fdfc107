"""The search for feature weights, as matrix products over all documents at once."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

# Features that measure one thing. Each group is weighed within itself first, and then counts as one feature.
_GROUPS = (("rouge1", "rouge2", "bleu", "precision"), ("bertscore", "bartscore", "bleurt"))
_STEPS = np.linspace(0, 1, 41)
_ROUNDS = 5
# The search maximizes a softened pick, which overfits less than the jagged score of a hard one.
_SHARPNESS = 8.0


def _climb(table: Floats, quality: Floats, present: Mask) -> Floats:
    """Weights that sum to 1, moved towards one feature at a time."""
    weights = np.full(table.shape[2], 1 / table.shape[2])
    absent = np.where(present, 0, -np.inf)[..., None]
    for axis in np.tile(np.eye(len(weights)), (_ROUNDS if len(weights) > 1 else 0, 1)):
        rest = weights * (1 - axis)
        trials = np.outer(_STEPS, axis) + np.outer(1 - _STEPS, rest / rest.sum() if rest.any() else axis)
        scores = table @ (_SHARPNESS * trials.T) + absent
        chances = np.exp(scores - scores.max(1, keepdims=True))
        weights = trials[(np.einsum("dct,dc->dt", chances, quality) / chances.sum(1)).sum(0).argmax()]
    return weights


def search(table: Floats, quality: Floats, present: Mask, names: Sequence[str]) -> Floats:
    """The weights that pick the candidates of best `quality`. `table` is documents by candidates by features.

    A feature that never tells two candidates apart weighs nothing.
    """
    telling = [name for name, column in zip(names, table[present].T) if column.std() > 1e-6] or list(names)
    groups = [[name for name in group if name in telling] for group in _GROUPS]
    groups += [[name] for name in telling if not any(name in group for group in _GROUPS)]
    blends = []
    for group in filter(None, groups):
        blend, columns = np.zeros(len(names)), [names.index(name) for name in group]
        blend[columns] = _climb(table[..., columns], quality, present)
        blends.append(blend / ((table @ blend)[present].std() or 1))
    weights: Floats = _climb(table @ np.transpose(blends), quality, present) @ blends
    return weights / float(weights.sum())


def picks(scores: Floats, present: Mask) -> NDArray[np.intp]:
    """Each document's best candidate, the first among equals."""
    best: NDArray[np.intp] = np.where(present, scores, -np.inf).argmax(1)
    return best
