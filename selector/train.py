"""`esr train-selector`: either model on either kind of labels."""

from collections.abc import Callable, Iterator, Sequence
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
from esr.record import Record
from esr.training.adapters import Adapted
from esr.training.loop import fit
from esr.training.options import Labels, SelectorModel, Training

from . import pair, span
from .labels import greedy_labels, threshold_labels
from .span_model import SpanModel

_LABELLERS: dict[str, Callable[[Record], list[bool]]] = {"greedy": greedy_labels, "threshold": threshold_labels}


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
        return binary_cross_entropy_with_logits(logits[:, 0], logits.new_tensor([e.label for e in batch]))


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
    model: Any = SpanModel(options) if kind == "span" else _PairModel(options)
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
