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
from esr.models.folder import Manifest, read_manifest, write_manifest
from esr.models.subwords import Subwords
from esr.progress import log
from esr.protocols import Runtime
from esr.training.adapters import IGNORED, Adapted
from esr.training.data import hold_out, require_enough
from esr.training.loop import fit
from esr.training.options import Training
from esr.training.scores import side_by_side
from esr.tree import Tree

from .biaffine import SHIPPED, BiaffineParser, attachment_scores
from .encoding import MAX_WORDS, WordEncoder
from .treebank import read_treebank

_ARC_WIDTH, _LABEL_WIDTH = 256, 256
_LOWERCASED = 0.2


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
        states = dropout(self.encode([e.ids for e in batch])[rows, firsts], 0.1, self.training)
        words = states[:, 1:]
        heads = self.padded([e.heads for e in batch], IGNORED)
        arcs = self.head["arc"](relu(self.head["arc_child"](words))) @ relu(self.head["arc_head"](states)).mT
        arcs = arcs.masked_fill(firsts[:, None] < 0, -1e4) / _ARC_WIDTH**0.5
        child = relu(self.head["label_child"](words))
        head = relu(self.head["label_head"](states))[rows, heads.clamp(min=0)]
        labels = self.head["label"](torch.cat([child, head, child * head], -1))
        return (
            cross_entropy(arcs.flatten(0, 1), heads.flatten())
            + cross_entropy(labels.flatten(0, 1), self.padded([e.deprels for e in batch], IGNORED).flatten())
            + cross_entropy(
                self.head["tag"](words).flatten(0, 1), self.padded([e.tags for e in batch], IGNORED).flatten()
            )
            / 2
        )


def _trees(paths: Sequence[Path]) -> tuple[list[Tree], int]:
    """The sentences that the encoder takes whole, and how many it does not."""
    trees = [tree for path in paths for tree in read_treebank(path)]
    kept = [tree for tree in trees if len(tree) <= MAX_WORDS]
    if dropped := len(trees) - len(kept):
        log.warning("Dropped %d of %d sentences for having more than %d words.", dropped, len(trees), MAX_WORDS)
    return kept, dropped


def train(
    data: Sequence[Path], validation: Sequence[Path], share: float, options: Training, runtime: Runtime
) -> dict[str, float]:
    """Train on CoNLL-U files, and give the figures for the card. Without `validation`, a `share` is held out."""
    (trees, dropped), (held_out, _) = _trees(data), _trees(validation)
    require_enough(len(trees), "sentences")
    tokens = [token for tree in (*trees, *held_out) for token in tree.tokens]
    if len({token.deprel for token in tokens}) < 2:
        raise InputError(f"Every word has the relation {tokens[0].deprel!r}: with one class there is nothing to learn.")
    if not validation:
        trees, held_out = hold_out(trees, lambda tree: tuple(t.text for t in tree.tokens), share, options.seed)
    # The labels of the model to start from keep their places, and new ones follow.
    known = read_manifest(options.start_from).settings if options.start_from else {"deprels": [], "tags": []}
    deprels = list(dict.fromkeys(known["deprels"] + sorted({token.deprel for token in tokens})))
    tags = list(dict.fromkeys(known["tags"] + sorted({f"{token.upos} {token.tag}" for token in tokens})))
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
    figures: dict[str, float] = {"training sentences": len(trees), "validation sentences": len(held_out)}
    figures |= {"dropped sentences": dropped, **fit(model, epoch, model.loss, [example(t, False) for t in held_out])}
    settings = {"deprels": deprels, "tags": tags}
    write_manifest(options.output, Manifest(stage="parser", name="biaffine", base=options.base, settings=settings))
    if held_out:
        parsers = (BiaffineParser(folder, runtime) for folder in (options.start_from or SHIPPED, options.output))
        figures |= side_by_side(*(attachment_scores(parser, held_out) for parser in parsers))
    return figures
