"""What a word adds to a summary that may have it already.

A summary draws on the well-scored places of its text. So a word that stands in several of them is likely to be in it,
wherever it is taken from, and each further use of a word is less likely than the one before.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from esr.text.rouge import tokens

from .words import WordIndex, spelling

# How often a summary uses a word, for each unit of worth at its places or for a place in a caption.
# Both were set on CNN/Daily Mail references.
_USES = 0.8
_CAPTION_USES = 0.15


class Coverage:
    """`worth` is that of each position that a fact holds. A word's number of uses is taken for a Poisson variable."""

    def __init__(self, index: WordIndex, worth: Mapping[int, float]) -> None:
        self._tokens = {position: spelling(index.words[position]) for position in worth}
        self._uses = defaultdict[str, float](float)
        for position, own in self._tokens.items():
            for token in own:
                self._uses[token] += _USES * worth[position]
        for token in tokens(index.text(index.captions)):
            self._uses[token] += _CAPTION_USES

    def count(self, positions: Iterable[int]) -> Counter[str]:
        return Counter(token for position in positions for token in self._tokens.get(position, ()))

    def added(self, positions: Iterable[int], used: Counter[str]) -> float:
        """How many of these words a good summary would have, beyond those that are `used`."""
        counts = self.count(positions).items()
        return sum(_beyond(used[token] + n, self._uses[token]) for token, count in sorted(counts) for n in range(count))


def _beyond(count: int, mean: float) -> float:
    """The chance of more than `count` uses."""
    term = total = math.exp(-mean)
    for n in range(1, count + 1):
        term *= mean / n
        total += term
    return 1 - total
