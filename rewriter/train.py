"""`esr train-rewriter`: from facts and their sentence to a reference, or from any text's facts to that text."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from esr.errors import InputError
from esr.models import hub
from esr.models.folder import Manifest, write_manifest
from esr.models.subwords import Subwords
from esr.progress import log, track
from esr.protocols import Checker, Selector
from esr.record import Record, Span
from esr.text.terms import content_stems
from esr.training.adapters import Adapted
from esr.training.loop import batches, fit
from esr.training.options import RewriterMode, Training

from .inputs import MAX_FACT_TOKENS, facts_only, filled, in_context, length_of
from .pairs import Pair, paired, unpaired

_MASKED, _HINTED = 0.15, 0.4
_MULTIPLES = (1, 1, 1, 1, 8, 8, 16, 32)
_CHUNK = 1000
_IGNORED = -100


@dataclass
class _Example:
    ids: list[int]
    target: list[int]


class _Model(Adapted):
    def __init__(self, options: Training, mode: RewriterMode) -> None:
        super().__init__(options, "seq2seq", dropout=options.epochs > 2)
        self._mode, self._subwords = mode, Subwords(hub.fetch(options.base))

    def examples(self, pairs: Sequence[Pair], rng: random.Random) -> list[_Example]:
        made = []
        for pair in pairs:
            if self._mode == "unpaired":
                ids = facts_only(pair.record, pair.draft, self._subwords)
            else:
                length = length_of(pair.draft.text, pair.target) if rng.random() < _HINTED else ""
                ids = in_context(pair.record, pair.draft, _some_drop(pair, rng), length, self._subwords)
            if len(ids) <= MAX_FACT_TOKENS:
                target = self._subwords.wrap(self._subwords.ids(pair.target))
                made.append(_Example(filled(ids, rng.choice(_MULTIPLES)), target))
        return made

    def loss(self, batch: list[_Example]) -> torch.Tensor:
        labels = self.padded([example.target for example in batch], _IGNORED)
        loss: torch.Tensor = self.body(**self.inputs([e.ids for e in batch]), labels=labels, use_cache=False).loss
        return loss


def _some_drop(pair: Pair, rng: random.Random) -> list[Span]:
    """Now and then, words to mask as if the user had dropped a fact that the target does without."""
    wanted = content_stems(pair.target)
    unused = [f for f in pair.record.facts or [] if wanted.isdisjoint(content_stems(f.object.text))]
    return rng.choice(unused).object.own_spans if unused and rng.random() < _MASKED else []


def train(
    records: Sequence[Record],
    validation: Sequence[Record],
    mode: RewriterMode,
    oracle: Selector,
    checker: Checker,
    options: Training,
) -> dict[str, float]:
    """Train on records that have facts, and give the figures for the card."""
    rng, dropped = random.Random(options.seed), Counter[str]()

    def pairs_of(some: Sequence[Record], counter: Counter[str]) -> list[Pair]:
        if mode == "unpaired":
            return list(unpaired(some, rng))
        starts = range(0, len(some), _CHUNK)
        chunks = (some[start : start + _CHUNK] for start in track(starts, "Making pairs", len(starts)))
        return [pair for chunk in chunks for pair in paired(chunk, oracle, checker, rng, counter)]

    pairs, held_out = pairs_of(records, dropped), pairs_of(validation, Counter())
    reasons = ", ".join(f"{count} {reason}" for reason, count in dropped.most_common()) or "none"
    if not pairs:
        raise InputError(f"The data gives no training pair. Dropped: {reasons}.")
    styles = Counter(f"{pair.record.settings.style} pairs" for pair in pairs)
    log.info("Training on %s. Dropped: %s.", ", ".join(f"{count} {name}" for name, count in styles.items()), reasons)
    model = _Model(options, mode)
    fit(model, lambda epoch_rng: model.examples(pairs, epoch_rng), model.loss)
    write_manifest(options.output, Manifest(stage="rewriter", name="bart", base=options.base, settings={"mode": mode}))
    figures: dict[str, float] = {**styles, "dropped pairs": dropped.total()}
    if tested := model.examples(held_out, rng):
        model.eval()
        with torch.no_grad():
            losses = [model.loss(batch).item() for batch in batches(tested, options.batch_tokens, rng)]
        figures["validation perplexity"] = float(torch.tensor(losses).mean().exp())
    return figures
