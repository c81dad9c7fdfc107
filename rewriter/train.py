"""`esr train-rewriter`: from facts and their sentence to a reference, or from any text's facts to that text."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

from esr.errors import InputError
from esr.progress import log
from esr.protocols import Checker, Selector
from esr.reading import references
from esr.record import Record, Span
from esr.text.terms import content_stems
from esr.training.loop import fit
from esr.training.options import Pairing, RewriterMode, Training
from esr.training.parallel import map_on_cores

from .inputs import MAX_FACT_TOKENS, facts_only, filled, in_context, length_of
from .pairs import Pair, paired, supported, unpaired
from .text_model import Example, Seq2Seq, train_on_texts

_MASKED, _HINTED = 0.15, 0.4
_MULTIPLES = (1, 1, 1, 1, 8, 8, 16, 32)


class _Model(Seq2Seq):
    def __init__(self, options: Training, mode: RewriterMode) -> None:
        super().__init__(options)
        self._mode = mode

    def examples(self, pairs: Sequence[Pair], rng: random.Random) -> list[Example]:
        seeded = [(pair, rng.getrandbits(32)) for pair in pairs]
        return [example for example in map_on_cores(self._example, seeded, "Making examples") if example]

    def _example(self, seeded: tuple[Pair, int]) -> Example | None:
        pair, rng = seeded[0], random.Random(seeded[1])
        if self._mode == "unpaired":
            ids = facts_only(pair.record, pair.draft, self.subwords)
        else:
            length = length_of(pair.draft.text, pair.target) if rng.random() < _HINTED else ""
            ids = in_context(pair.record, pair.draft, _some_drop(pair, rng), length, self.subwords)
        target = self.subwords.wrap(self.subwords.ids(pair.target))
        fits = max(len(ids), len(target)) <= MAX_FACT_TOKENS
        return Example(filled(ids, rng.choice(_MULTIPLES)), target) if fits else None


def _some_drop(pair: Pair, rng: random.Random) -> list[Span]:
    """Now and then, words to mask as if the user had dropped a fact that the target does without."""
    wanted = content_stems(pair.target)
    unused = [f for f in pair.record.facts or [] if wanted.isdisjoint(content_stems(f.object.text))]
    return rng.choice(unused).object.own_spans if unused and rng.random() < _MASKED else []


def train(
    records: Sequence[Record],
    validation: Sequence[Record],
    pairing: Pairing,
    oracle: Selector,
    checker: Callable[[], Checker],
    options: Training,
) -> dict[str, float]:
    """Train on records, which have facts unless the mode is `text`, and give the figures for the card."""
    if pairing.mode == "text":
        texts, held_texts = ([(r.text, references(r)[0]) for r in some] for some in (records, validation))
        return train_on_texts(texts, held_texts, options)

    def pairs_of(some: Sequence[Record], dropped: Counter[str]) -> list[Pair]:
        if pairing.mode == "unpaired":
            return list(unpaired(some, random.Random(options.seed)))
        pairs = paired(some, pairing, oracle, options.seed, dropped)
        return supported(pairs, checker(), dropped) if pairing.pairs == "supported" else pairs

    dropped = Counter[str]()
    pairs = pairs_of(records, dropped)
    reasons = ", ".join(f"{count} {reason}" for reason, count in dropped.most_common()) or "none"
    if not pairs:
        raise InputError(f"The data gives no training pair. Dropped: {reasons}. Try --pairs all, or --mode unpaired.")
    styles = Counter(f"{pair.record.settings.style} pairs" for pair in pairs)
    log.info("Training on %s. Dropped: %s.", ", ".join(f"{count} {name}" for name, count in styles.items()), reasons)
    model = _Model(options, pairing.mode)
    held_out = model.examples(pairs_of(validation, Counter()), random.Random(options.seed))
    figures = fit(model, lambda rng: model.examples(pairs, rng), model.loss, held_out)
    model.write_manifest(pairing.mode)
    return {**styles, "dropped pairs": dropped.total(), **figures}
