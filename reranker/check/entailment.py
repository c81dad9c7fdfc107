"""A small entailment model, adapted to the mistakes that summarizers make."""

import re
from collections.abc import Sequence
from pathlib import Path

from esr.models.runtime import Encoder
from esr.models.subwords import Subwords
from esr.protocols import Runtime

SHIPPED = Path(__file__).parent.parent / "weights" / "entailment"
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
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._encoder = Encoder.trained(folder, "checker", runtime)

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The log-odds that each premise entails its claim."""
        found = [0.0] * len(pairs)
        for position, states in self._encoder.encode([pair_input(*pair, self._encoder.subwords) for pair in pairs]):
            found[position] = float(self._encoder.linear("entailed", states[0])[0])
        return found
