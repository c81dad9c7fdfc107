"""A sequence-to-sequence model to train, and a plain fine-tune of one from text to text."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import cross_entropy

from esr.models import hub
from esr.models.folder import Manifest, write_manifest
from esr.models.generation import read_config
from esr.models.subwords import Subwords
from esr.progress import log
from esr.training.adapters import IGNORED, Adapted
from esr.training.loop import fit
from esr.training.options import RewriterMode, Training


@dataclass
class Example:
    ids: list[int]
    target: list[int]


class Seq2Seq(Adapted):
    def __init__(self, options: Training) -> None:
        super().__init__(options, "seq2seq", dropout=options.epochs > 2 or options.steps is not None)
        self.subwords = Subwords(hub.fetch(options.base))

    def loss(self, batch: list[Example]) -> torch.Tensor:
        labels = self.padded([example.target for example in batch], IGNORED)
        shifted = self.body.prepare_decoder_input_ids_from_labels(labels)
        logits = self.body(**self.inputs([e.ids for e in batch]), decoder_input_ids=shifted, use_cache=False).logits
        # The model's own loss would be in bfloat16, which is too coarse to tell when to stop.
        return cross_entropy(logits.flatten(0, 1).float(), labels.flatten())

    def write_manifest(self, mode: RewriterMode) -> None:
        manifest = Manifest(stage="rewriter", name="bart", base=self.options.base, settings={"mode": mode})
        write_manifest(self.options.output, manifest)


def _examples(model: Seq2Seq, pairs: Sequence[tuple[str, str]]) -> list[Example]:
    subwords, config = model.subwords, read_config(hub.fetch(model.options.base))
    room = config.window - len(subwords.wrap([]))
    encoded = [(subwords.ids(config.prefix + text.strip()), subwords.ids(summary.strip())) for text, summary in pairs]
    if cut := sum(max(map(len, pair)) > room for pair in encoded):
        log.warning("%d of %d pairs pass the model's %d tokens. It learns from their openings.", cut, len(pairs), room)
    return [Example(*(subwords.wrap(ids[:room]) for ids in pair)) for pair in encoded]


def train_on_texts(
    pairs: Sequence[tuple[str, str]], validation: Sequence[tuple[str, str]], options: Training
) -> dict[str, float]:
    """Fine-tune on (text, summary) pairs with no facts in between, and give the figures for the card."""
    model = Seq2Seq(options)
    examples = _examples(model, pairs)
    figures = fit(model, lambda rng: examples, model.loss, _examples(model, validation))
    model.write_manifest("text")
    return {"training pairs": len(pairs), **figures}
