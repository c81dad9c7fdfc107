"""The `span` selector as a model to train."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.nn import Linear
from torch.nn.functional import binary_cross_entropy_with_logits

from esr.models import hub
from esr.models.subwords import Subwords
from esr.reading import references
from esr.record import Record
from esr.text import rouge
from esr.training.adapters import Adapted, device
from esr.training.options import Training

from . import span
from .windows import FACT_FEATURES, POOLS, WORD_FEATURES, Window, WindowMaker
from .words import WordIndex

_WORD_WIDTH, _FACT_WIDTH = 128, 256


def _loss(logits: Sequence[torch.Tensor], labels: Iterable[Iterable[float]]) -> torch.Tensor:
    wanted = torch.tensor([float(label) for row in labels for label in row], device=device())
    return binary_cross_entropy_with_logits(torch.cat(list(logits)), wanted)


@dataclass
class _Labelled:
    window: Window
    facts: list[bool]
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
                "chosen": Linear(_FACT_WIDTH, 1),
            }
        )
        self._windows = WindowMaker(Subwords(hub.fetch(options.base)))

    def examples(self, record: Record, labels: list[bool]) -> Iterator[_Labelled]:
        used = _used_words(record)
        for window in self._windows(record):
            words = used[window.first : window.first + len(window.starts)]
            yield _Labelled(window, [labels[number] for number in window.facts], words)

    def loss(self, batch: list[_Labelled]) -> torch.Tensor:
        outputs = [
            span.head(
                lambda name, values: self.head[name](values),
                torch.sigmoid,
                states[example.window.starts],
                *(torch.from_numpy(array).to(device()) for array in example.window.arrays()),
            )
            for example, states in zip(batch, self.encode([e.ids for e in batch]))
        ]
        facts, words = zip(*outputs)
        return _loss(facts, (e.facts for e in batch)) + _loss(words, (e.words for e in batch))


def _used_words(record: Record) -> list[float]:
    """For each word, half a point if the reference has it, and half if it has it with the same neighbour."""
    reference = rouge.Profile(" ".join(references(record)))
    words = [rouge.tokens(word) or [""] for word in WordIndex(record).words]
    used = []
    for before, word, after in zip([[""], *words], words, [*words[1:], [""]]):
        paired = (before[-1], word[0]) in reference.bigrams or (word[-1], after[0]) in reference.bigrams
        used.append((((word[0],) in reference.unigrams) + paired) / 2)
    return used
