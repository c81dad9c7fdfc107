"""The `span` selector as a model to train."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn import Linear
from torch.nn.functional import binary_cross_entropy_with_logits as _entropy

from esr.models import hub
from esr.models.subwords import Subwords
from esr.reading import references
from esr.record import Record
from esr.text import rouge
from esr.training.adapters import Adapted, device
from esr.training.options import Training

from . import span
from .signals import FACT_FEATURES, WORD_FEATURES
from .windows import POOLS, Window, WindowMaker
from .words import WordIndex

_WORD_WIDTH, _FACT_WIDTH = 128, 256


@dataclass
class _Labelled:
    window: Window
    facts: list[tuple[float, float]]
    words: list[float]

    @property
    def ids(self) -> list[int]:
        return self.window.ids


class SpanModel(Adapted):
    def __init__(self, options: Training) -> None:
        super().__init__(options, "encoder", dropout=options.epochs > 1)
        self.head.update(
            {
                "word": Linear(self.body.config.hidden_size, _WORD_WIDTH),
                "word_features": Linear(WORD_FEATURES, _WORD_WIDTH),
                "used": Linear(_WORD_WIDTH, 1),
                "pooled": Linear(POOLS * _WORD_WIDTH, _FACT_WIDTH),
                "fact_features": Linear(FACT_FEATURES, _FACT_WIDTH),
                "density": Linear(POOLS, _FACT_WIDTH),
                "overlap": Linear(1, _FACT_WIDTH),
                "chosen": Linear(_FACT_WIDTH, 2),
            }
        )
        torch.nn.init.zeros_(self.head["word_features"].weight)  # type: ignore[arg-type]
        self._windows = WindowMaker(Subwords(hub.fetch(options.base)))

    def examples(self, record: Record, labels: list[bool]) -> Iterator[_Labelled]:
        index = WordIndex(record)
        used, targets = _used_words(record, index), list(zip(map(float, labels), _shares(record, index, labels)))
        for window in self._windows(record, index):
            yield _Labelled(window, [targets[number] for number in window.facts], [used[p] for p in window.words])

    def loss(self, batch: list[_Labelled]) -> torch.Tensor:
        """The head reads all the windows' words as one row, and all their facts as one list."""

        def joined(arrays: Iterable[Any]) -> torch.Tensor:
            return torch.from_numpy(np.concatenate(list(arrays))).to(device())

        windows = [example.window for example in batch]
        sizes = np.array([(POOLS * len(window.facts), len(window.words)) for window in windows])
        pools, members = joined(w.members.T + shift for w, shift in zip(windows, sizes.cumsum(0) - sizes)).T
        rows = joined([row] * len(window.starts) for row, window in enumerate(windows))
        facts, words = span.head(
            lambda name, values: self.head[name](values),
            torch.sigmoid,
            lambda values: values.new_zeros(sizes[:, 0].sum(), values.shape[1]).index_add(0, pools, values[members]),
            self.encode([window.ids for window in windows])[rows, joined(window.starts for window in windows)],
            joined(window.word_features for window in windows),
            joined(window.fact_features for window in windows),
        )
        chosen, used = joined(example.facts for example in batch), joined(example.words for example in batch)
        return 2 * _entropy(facts, chosen.float()) + _entropy(words, used.float())


def _shares(record: Record, index: WordIndex, labels: list[bool]) -> list[float]:
    """How much of each fact the positive ones say. A near twin of a positive fact is no negative."""
    words = [index.of(fact) for fact in record.facts or []]
    said = {position for own, label in zip(words, labels) if label for position in own}
    return [len(own & said) / max(1, len(own)) for own in words]


def _used_words(record: Record, index: WordIndex) -> list[float]:
    """For each word, half a point if the reference has it, and half if it has it with the same neighbour."""
    reference = rouge.Profile(" ".join(references(record)))
    words = [rouge.tokens(word) or [""] for word in index.words]
    used = []
    for before, word, after in zip([[""], *words], words, [*words[1:], [""]]):
        paired = (before[-1], word[0]) in reference.bigrams or (word[-1], after[0]) in reference.bigrams
        used.append((((word[0],) in reference.unigrams) + paired) / 2)
    return used
