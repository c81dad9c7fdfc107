"""`esr train-selector`: either model on either kind of labels."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import Linear
from torch.nn.functional import binary_cross_entropy_with_logits

from esr.errors import InputError
from esr.models import hub
from esr.models.folder import Manifest, write_manifest
from esr.models.subwords import Subwords
from esr.progress import track
from esr.protocols import Runtime
from esr.reading import references
from esr.record import Record
from esr.text import rouge
from esr.training.adapters import Adapted, device
from esr.training.loop import fit
from esr.training.options import Labels, SelectorModel, Training

from . import pair, span
from .labels import greedy_labels, threshold_labels
from .windows import FACT_FEATURES, POOLS, WORD_FEATURES, Window, WindowMaker
from .words import WordIndex

_WORD_WIDTH, _FACT_WIDTH = 128, 256
_LABELLERS: dict[str, Callable[[Record], list[bool]]] = {"greedy": greedy_labels, "threshold": threshold_labels}


def _loss(logits: Sequence[torch.Tensor], labels: Iterable[Iterable[float]]) -> torch.Tensor:
    wanted = torch.tensor([float(label) for row in labels for label in row], device=device())
    return binary_cross_entropy_with_logits(torch.cat(list(logits)), wanted)


@dataclass
class _Pair:
    ids: list[int]
    label: bool


class _PairModel(Adapted):
    def __init__(self, options: Training) -> None:
        super().__init__(options, "encoder")
        self.head["chosen"] = Linear(self.body.config.hidden_size, 1)
        self._subwords = Subwords(hub.fetch(options.base))

    def examples(self, record: Record, labels: list[bool]) -> Iterator[_Pair]:
        return map(_Pair, pair.pair_inputs(record, self._subwords), labels)

    def loss(self, batch: list[_Pair]) -> torch.Tensor:
        logits = self.head["chosen"](self.encode([e.ids for e in batch])[:, 0])
        return _loss([logits[:, 0]], [[e.label for e in batch]])


@dataclass
class _Labelled:
    window: Window
    facts: list[bool]
    words: list[float]

    @property
    def ids(self) -> list[int]:
        return self.window.ids


class _SpanModel(Adapted):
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


def train(
    records: Sequence[Record],
    validation: Sequence[Record],
    kind: SelectorModel,
    labels: Labels,
    options: Training,
    runtime: Runtime,
) -> dict[str, float]:
    """Train on records that have facts and references, and give the figures for the card."""
    label = _LABELLERS[labels]
    wanted = [label(record) for record in track(records, "Labelling", len(records))]
    held_out = [value for record in validation for value in label(record)]
    positive, total = sum(map(sum, wanted)), sum(map(len, wanted))
    if positive in (0, total):
        raise InputError(f"All {total} facts got the same label, so there is nothing to learn. Check the references.")
    model: Any = _SpanModel(options) if kind == "span" else _PairModel(options)
    examples = [example for record, own in zip(records, wanted) for example in model.examples(record, own)]
    fit(model, lambda rng: examples, model.loss)
    write_manifest(
        options.output, Manifest(stage="selector", name=kind, base=options.base, settings={"labels": labels})
    )
    figures = {"training texts": len(records), "training facts": total, "positive facts, %": 100 * positive / total}
    if validation:
        selector = (span if kind == "span" else pair).load(str(options.output), runtime)
        given = [score >= 0.5 for scores in selector.score(validation) for score in scores]
        hits = sum(a and b for a, b in zip(given, held_out))
        figures["validation accuracy"] = 100 * sum(a == b for a, b in zip(given, held_out)) / len(given)
        figures["validation F1"] = 200 * hits / max(1, sum(given) + sum(held_out))
    return figures
