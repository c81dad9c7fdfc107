"""A sentence's words as the parser's input."""

from collections.abc import Sequence
from functools import lru_cache

from esr.models.subwords import Subwords
from esr.text.terms import unwrap

MAX_WORDS = 120
_PIECES_PER_WORD = 4
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "--"})
_TREEBANK = {"``": '"', "''": '"', "`": "'", "-lrb-": "(", "-rrb-": ")"}


class WordEncoder:
    """Spells words as the treebank does, and finds each word's first subword."""

    def __init__(self, subwords: Subwords) -> None:
        self._subwords = subwords
        self._pieces = lru_cache(maxsize=50_000)(self._spell)

    def _spell(self, word: str) -> list[int]:
        word = _TREEBANK.get(word.lower(), unwrap(word)).translate(_PLAIN)
        pieces = self._subwords.ids(word if word == "'s" else f" {word}") or self._subwords.ids("?")
        # The start and the ending of a long word tell its part of speech.
        return pieces if len(pieces) <= _PIECES_PER_WORD else [*pieces[: _PIECES_PER_WORD - 1], pieces[-1]]

    def __call__(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The input ids, and the positions in them of the root and of each word."""
        if "".join(words).isupper():
            words = [word.lower() for word in words]
        ids: list[int] = []
        firsts = [0]
        for word in words:
            firsts.append(len(self._subwords.start) + len(ids))
            ids += self._pieces(word)
        return self._subwords.wrap(ids), firsts
