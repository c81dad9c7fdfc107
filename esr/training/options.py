"""The settings of the `train-` commands."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from esr.errors import UsageError


@dataclass(frozen=True)
class Training:
    """Settings that every neural trainer takes. `batch_tokens` is the size of one step."""

    output: Path
    base: str
    epochs: int
    rate: float
    batch_tokens: int
    rank: int = 16
    seed: int = 0
    start_from: Path | None = None

    def __post_init__(self) -> None:
        for name in ("epochs", "rate", "batch_tokens", "rank"):
            if getattr(self, name) <= 0:
                raise UsageError(f"--{name.replace('_', '-')} must be above 0, not {getattr(self, name)}.")


SelectorModel = Literal["span", "pair"]
Labels = Literal["greedy", "threshold"]
RewriterMode = Literal["paired", "unpaired"]
