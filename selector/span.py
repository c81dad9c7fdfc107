"""The `span` selector: one encoder pass scores every fact of a window."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from esr.models.runtime import Encoder, sigmoid
from esr.protocols import Runtime
from esr.record import Length, Record
from esr.text.boilerplate import is_article

from .calibrate import DomainLength, expected_length
from .windows import POOLS, Window, WindowMaker
from .words import WordIndex

SHIPPED = Path(__file__).parent / "weights" / "span"
# For prose from several sentences, the weight of a fact's share in the summary against its chance to be picked.
_SHARE = 0.7


def head(
    linear: Callable[[str, Any], Any], squash: Callable[[Any], Any], pool: Callable[[Any], Any], *inputs: Any
) -> tuple[Any, Any]:
    """The logits of a window's facts and words. It runs on PyTorch tensors and on NumPy arrays alike.

    A word's logit says whether a summary would use it. That is learned from every word of a reference, which
    teaches far more than a text's few positive facts do, and it gives each fact an expected overlap.
    A fact has two: whether it is labelled, and how much of it the labelled facts say. An older head has the first.
    `pool` sums rows of words into the facts' pools.
    """
    states, word_features, fact_features = inputs
    words = (linear("word", states) + linear("word_features", word_features)).clip(0)
    word_logits = linear("used", words)
    sizes = pool(word_logits * 0 + 1).clip(1)
    pooled = (pool(words) / sizes).reshape(len(fact_features), -1)
    used, sizes = pool(squash(word_logits)).reshape(-1, POOLS), sizes.reshape(-1, POOLS)
    overlap = 2 * used[:, :1] / (sizes[:, :1] + used[:, 1:2])
    hidden = linear("pooled", pooled) + linear("fact_features", fact_features)
    hidden = hidden + linear("density", 4 * used / sizes) + linear("overlap", 4 * overlap)
    return linear("chosen", hidden.clip(0)), word_logits[:, 0]


class SpanSelector(DomainLength):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._encoder = Encoder.trained(folder, "selector", runtime)
        super().__init__(self._encoder.settings)
        # A folder has the window and the word features that it was trained with.
        self._windows = WindowMaker(self._encoder.subwords, self._encoder.settings.get("window", 256))
        self._word_features = self._encoder.head["word_features.weight"].shape[1]
        self._has_shares = len(self._encoder.head["chosen.bias"]) > 1

    def length(self, record: Record) -> Length | None:
        return super().length(record) or (expected_length(record) if self._has_shares else None)

    def score(self, records: Sequence[Record]) -> list[list[float]]:
        scores = [[0.0] * len(record.facts or []) for record in records]
        windows: list[tuple[Window, list[float], float]] = []
        for record, row in zip(records, scores):
            index = WordIndex(record)
            weight = _SHARE * is_article(record, index.content)
            windows += [(window, row, weight) for window in self._windows(record, index)]
        for position, states in self._encoder.encode([window.ids for window, _, _ in windows]):
            window, row, weight = windows[position]
            members = np.zeros((POOLS * len(window.facts), len(window.words)), np.float32)
            members[*window.members] = 1
            inputs = states[window.starts], window.word_features[:, : self._word_features], window.fact_features
            logits, _ = head(self._encoder.linear, sigmoid, members.__matmul__, *inputs)
            picked, share = sigmoid(logits).T[[0, -1]]
            for number, score in zip(window.facts, (picked + weight * (share - picked)).tolist()):
                row[number] = score
        return scores


def load(folder: str | None, runtime: Runtime) -> SpanSelector:
    return SpanSelector(Path(folder or SHIPPED), runtime)
