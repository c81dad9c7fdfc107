"""The settings of the `train-` commands."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from esr.errors import UsageError


@dataclass(frozen=True)
class Training:
    """Settings that every neural trainer takes. `batch_tokens` is the size of one step, over all processes.

    `steps` replaces `epochs`. `patience` counts validation checks without a gain; at 0 the last weights are kept.
    """

    output: Path
    base: str
    epochs: int
    rate: float
    batch_tokens: int
    rank: int = 16
    seed: int = 0
    start_from: Path | None = None
    full: bool = False
    steps: int | None = None
    warm_up: float = 0.06
    patience: int = 3

    def __post_init__(self) -> None:
        for name in ("epochs", "rate", "batch_tokens", "rank", "steps"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise UsageError(f"--{name.replace('_', '-')} must be above 0, not {value}.")
        if not 0 < self.warm_up < 1:
            raise UsageError(f"--warm-up is a share of the steps, between 0 and 1, not {self.warm_up}.")
        if self.patience < 0:
            raise UsageError(f"--patience cannot be {self.patience}.")


SelectorModel = Literal["span", "pair"]
Labels = Literal["greedy", "threshold"]
RewriterMode = Literal["paired", "unpaired", "text"]
PairFacts = Literal["oracle", "selected"]
PairFilter = Literal["supported", "all"]


@dataclass(frozen=True)
class Pairing:
    """What a rewriter learns from: its mode and, if paired, which facts stand for a reference and which pairs count."""

    mode: RewriterMode = "paired"
    facts: PairFacts = "oracle"
    pairs: PairFilter = "supported"
