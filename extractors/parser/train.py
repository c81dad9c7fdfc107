"""`esr train-parser`: a biaffine dependency parser and tagger on an adapted encoder."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn import Linear
from torch.nn.functional import cross_entropy, dropout, relu

from esr.errors import InputError
from esr.models import hub
from esr.models.folder import Manifest, write_manifest
from esr.models.subwords import Subwords
from esr.protocols import Runtime
from esr.training.adapters import Adapted
from esr.training.loop import fit
from esr.training.options import Training
from esr.tree import Tree

from .encoding import MAX_WORDS, WordEncoder
from .treebank import read_treebank

_ARC_WIDTH, _LABEL_WIDTH = 256, 256
_LOWERCASED = 0.2
_IGNORED = -100


@dataclass
class _Example:
    ids: list[int]
    firsts: list[int]
    heads: list[int]
    deprels: list[int]
    tags: list[int]


class _Model(Adapted):
    def __init__(self, options: Training, deprels: int, tags: int) -> None:
        super().__init__(options, "encoder")
        width = self.body.config.hidden_size
        self.head.update(
            {
                "tag": Linear(width, tags),
                "arc_child": Linear(width, _ARC_WIDTH),
                "arc_head": Linear(width, _ARC_WIDTH),
                "arc": Linear(_ARC_WIDTH, _ARC_WIDTH),
                "label_child": Linear(width, _LABEL_WIDTH),
                "label_head": Linear(width, _LABEL_WIDTH),
                "label": Linear(3 * _LABEL_WIDTH, deprels),
            }
        )

    def loss(self, batch: list[_Example]) -> torch.Tensor:
        firsts = self.padded([e.firsts for e in batch], -1)
        rows = torch.arange(len(batch), device=firsts.device)[:, None]
        states = dropout(self.encode([e.ids for e in batch])[rows, firsts], 0.1)
        words = states[:, 1:]
        heads = self.padded([e.heads for e in batch], _IGNORED)
        arcs = self.head["arc"](relu(self.head["arc_child"](words))) @ relu(self.head["arc_head"](states)).mT
        arcs = arcs.masked_fill(firsts[:, None] < 0, -1e4) / _ARC_WIDTH**0.5
        child = relu(self.head["label_child"](words))
        head = relu(self.head["label_head"](states))[rows, heads.clamp(min=0)]
        labels = self.head["label"](torch.cat([child, head, child * head], -1))
        return (
            cross_entropy(arcs.flatten(0, 1), heads.flatten())
            + cross_entropy(labels.flatten(0, 1), self.padded([e.deprels for e in batch], _IGNORED).flatten())
            + cross_entropy(
                self.head["tag"](words).flatten(0, 1), self.padded([e.tags for e in batch], _IGNORED).flatten()
            )
            / 2
        )


def train(data: Sequence[Path], validation: Path | None, options: Training, runtime: Runtime) -> dict[str, float]:
    """Train on CoNLL-U files, and give the figures for the card."""
    trees = [tree for path in data for tree in read_treebank(path) if len(tree) <= MAX_WORDS]
    held_out = read_treebank(validation) if validation else []
    if not trees:
        raise InputError(f"The training data has no sentence of at most {MAX_WORDS} words.")
    deprels = sorted({token.deprel for tree in trees for token in tree.tokens})
    tags = sorted({f"{token.upos} {token.tag}" for tree in trees for token in tree.tokens})
    deprel_ids, tag_ids = ({name: i for i, name in enumerate(names)} for names in (deprels, tags))
    encode = WordEncoder(Subwords(hub.fetch(options.base)))

    def example(tree: Tree, lowercase: bool) -> _Example:
        return _Example(
            *encode([token.text.lower() if lowercase else token.text for token in tree.tokens]),
            heads=[token.head + 1 for token in tree.tokens],
            deprels=[deprel_ids[token.deprel] for token in tree.tokens],
            tags=[tag_ids[f"{token.upos} {token.tag}"] for token in tree.tokens],
        )

    def epoch(rng: random.Random) -> list[_Example]:
        return [example(tree, rng.random() < _LOWERCASED) for tree in trees]

    model = _Model(options, len(deprels), len(tags))
    fit(model, epoch, model.loss)
    settings = {"deprels": deprels, "tags": tags}
    write_manifest(options.output, Manifest(stage="parser", name="biaffine", base=options.base, settings=settings))
    figures: dict[str, float] = {"training sentences": len(trees)}
    if held_out:
        from .biaffine import BiaffineParser, attachment_scores

        figures |= attachment_scores(BiaffineParser(options.output, runtime), held_out)
    return figures
