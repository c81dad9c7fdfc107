"""How the findings about a claim add up to its support: a logistic function, set on AggreFact's validation split."""

import math
from collections.abc import Sequence

from esr.record import Problem

THRESHOLD = 0.5

_BIAS, _ENTAILMENT, _LENGTH = -1.1, 0.26, 0.81
_ABSENT_WORDS, _SPLICES, _FRAGMENT = 0.39, 0.2, 0.72
_PROBLEM, _GRAVE_PROBLEM = 0.37, 1.34
# The rules that find these are seldom wrong.
_GRAVE = ("number", "date", "negation", "reversal", "repetition")
_SHORTEST, _LONGEST = 4, 12


def support(
    entailed: float, words: int, absent: int, splices: int, fragment: bool, problems: Sequence[Problem]
) -> float:
    """`entailed` is the entailment model's logit. Of the claim's content `words`, the whole source lacks `absent`."""
    logit = (
        _BIAS
        + _ENTAILMENT * entailed
        + _LENGTH * math.log(min(_LONGEST, max(_SHORTEST, words)))
        - _ABSENT_WORDS * math.log1p(absent)
        - _SPLICES * math.log1p(splices)
        - _FRAGMENT * fragment
        - sum(_GRAVE_PROBLEM if kind in _GRAVE else _PROBLEM for kind in {problem.kind for problem in problems})
    )
    return min(1 / (1 + math.exp(-logit)), THRESHOLD - 0.001 if problems else 1)
