"""A small entailment model, for claims whose words the source does not have."""

import re
from collections.abc import Sequence

import numpy as np

from esr.models.runtime import Encoder
from esr.models.subwords import Subwords
from esr.protocols import Runtime

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
_WINDOW = 500
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|n't\b|'s\b|\w+?(?=n't\b)|\w+|[.,:;?$£€%]")


def tokens(text: str) -> list[str]:
    """Words and the marks that matter, the same whether or not the text came tokenized."""
    return _TOKEN.findall(text.replace("’", "'"))


def pair_input(premise: str, claim: str, subwords: Subwords) -> list[int]:
    """Both in lower case, as many systems write. Text past the window gives no support."""
    stated, claimed = (subwords.ids(" " + " ".join(tokens(text)).lower()) for text in (premise, claim.rstrip(" .")))
    claimed = claimed[: _WINDOW // 2]
    return subwords.wrap([*stated[: _WINDOW - len(claimed)], *subwords.end, *subwords.end, *claimed])


class Entailment:
    def __init__(self, name: str, runtime: Runtime) -> None:
        self._encoder = Encoder.classifier(name, runtime)
        self._label = self._encoder.settings["entailment"]

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The probability that each premise entails its claim. Text past the window gives no support."""
        subwords, linear = self._encoder.subwords, self._encoder.linear
        inputs = []
        for premise, claim in pairs:
            claimed = subwords.ids(" ".join(claim.split()))[: _WINDOW // 2]
            stated = subwords.ids(" ".join(premise.split()))[: _WINDOW - len(claimed)]
            inputs.append(subwords.wrap([*stated, *subwords.end, *subwords.end, *claimed]))
        found = [0.0] * len(pairs)
        for position, states in self._encoder.encode(inputs):
            logits = linear("out_proj", np.tanh(linear("dense", states[0])))
            found[position] = float(np.exp(logits[self._label] - np.logaddexp.reduce(logits)))
        return found
