"""`esr train-checker`: adapt an entailment model to tell supported sentences from corrupted ones."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn import Linear
from torch.nn.functional import binary_cross_entropy_with_logits

from esr.models import hub
from esr.models.folder import Manifest, write_manifest
from esr.models.subwords import Subwords
from esr.record import Record
from esr.training.adapters import Adapted
from esr.training.loop import fit
from esr.training.options import Training
from esr.training.parallel import map_on_cores

from .claims import labelled_claims, reference_sentences
from .corruptions import Corpus
from .entailment import pair_input, tokens


@dataclass
class _Example:
    ids: list[int]
    supported: bool


class _Model(Adapted):
    def __init__(self, options: Training) -> None:
        super().__init__(options, "encoder")
        self.head["entailed"] = Linear(self.body.config.hidden_size, 1)

    def loss(self, batch: list[_Example]) -> torch.Tensor:
        logits = self.head["entailed"](self.encode([example.ids for example in batch])[:, 0])[:, 0]
        return binary_cross_entropy_with_logits(logits, logits.new_tensor([example.supported for example in batch]))


def train(records: Sequence[Record], validation: Sequence[Record], options: Training) -> dict[str, float]:
    """Train on records that have facts and references, and give the figures for the card."""
    subwords = Subwords(hub.fetch(options.base))
    corpus = Corpus(tokens(sentence) for record in records for sentence in reference_sentences(record))

    def examples(some: Sequence[Record], rng: random.Random) -> list[_Example]:
        """Each epoch has corruptions of its own."""
        seed = rng.random()

        def of_record(record: Record) -> list[_Example]:
            claims = labelled_claims(record, corpus, random.Random(f"{seed}{record.text[:200]}"))
            return [_Example(pair_input(premise, claim, subwords), supported) for premise, claim, supported in claims]

        return [example for own in map_on_cores(of_record, some, "Making claims") for example in own]

    model = _Model(options)
    figures = fit(model, lambda rng: examples(records, rng), model.loss, examples(validation, random.Random(0)))
    write_manifest(options.output, Manifest(stage="checker", name="facts", base=options.base))
    return figures
