"""`esr train-selector`: either model on either kind of labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from torch.nn import Linear
from torch.nn.functional import binary_cross_entropy_with_logits

from esr.errors import InputError
from esr.evaluation.stages import agreement
from esr.models import hub
from esr.models.folder import Manifest, write_manifest
from esr.models.subwords import Subwords
from esr.protocols import Runtime, Selector
from esr.record import Record
from esr.training.adapters import Adapted
from esr.training.loop import fit
from esr.training.options import Labels, SelectorModel, Training
from esr.training.parallel import map_on_cores
from esr.training.scores import side_by_side

from . import pair, span
from .calibrate import calibrate
from .labels import greedy_labels, threshold_labels
from .span_model import SpanModel
from .windows import WINDOW_TOKENS

_CALIBRATED = 50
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
    fits_length: bool = True,
) -> dict[str, float]:
    """Train on records that have facts and references, and give the figures for the card."""
    wanted, held_out = (map_on_cores(_LABELLERS[labels], some, "Labelling") for some in (records, validation))
    positive, total = sum(map(sum, wanted)), sum(map(len, wanted))
    if positive in (0, total):
        cause = "Every fact matches its reference" if positive else "No fact shares words with its reference"
        raise InputError(
            f"All {total} facts got the same label, so with one class there is nothing to learn. "
            f"{cause}: check --reference-field."
        )
    model: Any = SpanModel(options) if kind == "span" else _PairModel(options)

    def examples_of(some: Sequence[Record], marks: list[list[bool]]) -> list[Any]:
        made = map_on_cores(lambda own: list(model.examples(*own)), list(zip(some, marks)), "Making examples")
        return list(chain.from_iterable(made))

    examples = examples_of(records, wanted)
    figures = {"training facts": total, "positive facts, %": 100 * positive / total}
    figures |= fit(model, lambda rng: examples, model.loss, examples_of(validation, held_out))
    settings = {"labels": labels, **({"window": WINDOW_TOKENS} if kind == "span" else {})}
    manifest = Manifest(stage="selector", name=kind, base=options.base, settings=settings)
    write_manifest(options.output, manifest)
    load = span.load if kind == "span" else pair.load
    selector = load(str(options.output), runtime)
    if fits_length:
        # A few held-out texts cannot tell a domain's length, so training texts make up the number.
        texts = [*validation, *records[: max(0, _CALIBRATED - len(validation))]]
        manifest.settings["lengths"] = calibrate(texts, selector)
        write_manifest(options.output, manifest)
        for style, length in manifest.settings["lengths"].items():
            figures |= {f"{style} summaries: {name}": value for name, value in length.items()}
    if validation:
        before = load(str(options.start_from) if options.start_from else None, runtime)
        figures |= side_by_side(*(_agreement(own, validation, held_out) for own in (before, selector)))
    return figures


def _agreement(selector: Selector, records: Sequence[Record], labels: list[list[bool]]) -> dict[str, float]:
    scores = agreement((score >= 0.5 for own in selector.score(records) for score in own), chain.from_iterable(labels))
    return {name: scores[name] for name in ("accuracy", "F1")}
