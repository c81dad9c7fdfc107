"""How sure a mean over texts is, and whether two systems differ on the same texts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

RESAMPLES = 1000
CONFIDENCE = 0.95
# Resamples held in memory at once.
_BATCH = 50


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Difference(NamedTuple):
    """The mean by which one system is ahead, its 95% interval, and the two-sided p-value."""

    mean: float
    low: float
    high: float
    p: float


def _drawing(seed: int) -> dict[str, Any]:
    return {"n_resamples": RESAMPLES, "batch": _BATCH, "vectorized": True, "rng": np.random.default_rng(seed)}


def interval(values: Sequence[float], seed: int = 0) -> Estimate:
    """The mean of one value for each text, with a percentile bootstrap interval."""
    mean = float(np.mean(values))
    if min(values) == max(values):
        return Estimate(mean, mean, mean)
    result = stats.bootstrap([values], np.mean, method="percentile", confidence_level=CONFIDENCE, **_drawing(seed))
    return Estimate(mean, *map(float, result.confidence_interval))


def paired_test(system: Sequence[float], baseline: Sequence[float], seed: int = 0) -> Difference:
    """`system` minus `baseline`, text by text. The p-value is from swapping the two at random within each text."""
    gaps = [ours - theirs for ours, theirs in zip(system, baseline, strict=True)]
    if len(gaps) < 2 or not any(gaps):
        return Difference(*interval(gaps, seed), 1.0)
    result = stats.permutation_test([gaps], np.mean, permutation_type="samples", **_drawing(seed))
    return Difference(*interval(gaps, seed), float(result.pvalue))
