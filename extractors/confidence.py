"""A fact's `confidence`: logistic regression over how the rules found it."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

from esr.models.folder import read_manifest
from esr.tree import Tree

from .rules.parts import Triple

Features: TypeAlias = dict[str, float]

SHIPPED = Path(__file__).parent / "weights" / "confidence"


def describe(extractor: str, tree: Tree, triple: Triple) -> Features:
    """The features of a triple. Each counts once for all extractors, and once for this one."""
    objects = triple.object
    words = [tree[p] for p in triple.subject | triple.relation | objects]
    first_subject = tree[min(triple.subject)] if triple.subject else None
    features = {
        "bias": 1.0,
        triple.construction: 1.0,
        "no subject": not triple.subject,
        "no object": not objects,
        "pronoun subject": len(triple.subject) == 1 and first_subject is not None and first_subject.upos == "PRON",
        "named subject": any(tree[p].upos == "PROPN" for p in triple.subject),
        "copula": any(tree[p].deprel == "cop" for p in triple.relation),
        "moved words": len(triple.moved) / len(words),
        "subject length": math.log1p(len(triple.subject)),
        "relation length": math.log1p(len(triple.relation)),
        "object length": math.log1p(len(objects)),
        "long object": max(0, len(objects) - 12) / 12,
        "verbs in object": math.log1p(sum(tree[p].upos == "VERB" for p in objects)),
        "conjunction in object": any(tree[p].deprel == "cc" for p in objects),
        "sentence length": math.log(len(tree) / 25),
        "head doubt": 1 - tree[triple.head].sureness,
        "greatest doubt": 1 - min((t.sureness for t in words if t.upos != "PUNCT"), default=1),
        **dict.fromkeys((kind for kind, _ in triple.frames), 1.0),
    }
    return {key: float(v) for name, v in features.items() if v for key in (name, f"{extractor}: {name}")}


@dataclass(frozen=True)
class Confidence:
    weights: Features

    @staticmethod
    @cache
    def load(folder: Path | None) -> "Confidence":
        return Confidence(read_manifest(folder or SHIPPED, "extractor").settings["weights"])

    def __call__(self, features: Features) -> float:
        logit = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return round(0.5 * (1 + math.tanh(logit / 2)), 4)
