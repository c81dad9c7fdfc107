"""The settings of `train-reranker` and `self-train`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

Task: TypeAlias = Literal["headline", "sentence", "article", "extractive", "abstractive"]
Target: TypeAlias = Literal["references", "pool", "random-3", "lead-3", "salient-r1", "salient-r2", "salient-rl"]


@dataclass(frozen=True)
class Fitting:
    """A feature is NAME or NAME:MODEL. What is left at None follows from the records."""

    features: Sequence[str] | None = None
    target: Target | None = None
    target_words: float | None = None
    task: Task | None = None
    start_from: Path | None = None
    seed: int = 0


@dataclass(frozen=True)
class SelfTraining:
    """`paraphrase` is the share of labels, the most extractive ones, that the `paraphraser` model rewrites."""

    rounds: int
    paraphrase: float
    paraphraser: str
