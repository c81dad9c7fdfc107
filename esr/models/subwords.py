"""A model's subword tokenizer, the same in training and inference."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from esr.errors import ModelError
from esr.text.segment import split_sentences


class Subwords:
    """Text to ids and back. `</s>` or `<mask>` in a text is spelled out like any other word."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "tokenizer.json").is_file():
            raise ModelError(f"{folder} has no tokenizer.json.")
        self.tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        probe = self.tokenizer.encode("a")
        words = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.start: list[int] = probe.ids[: words[0]]
        self.end: list[int] = probe.ids[words[-1] + 1 :]
        mask = self.tokenizer.token_to_id("<mask>")
        self.mask: list[int] = self.ids(" _") if mask is None else [mask]

    def ids(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def with_offsets(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        return encoding.ids, encoding.offsets

    def pieces(self, text: str, size: int) -> list[str]:
        """All of the text in about equal pieces of at most `size` tokens, cut between sentences where it can be."""
        starts = [start for start, _ in self.with_offsets(text)[1]]
        if len(starts) <= size:
            return [text]
        count = math.ceil(len(starts) / size)
        even = starts[len(starts) * (count // 2) // count]
        sentences = [start for start, _ in split_sentences(text)[1:] if even / 2 < start < (even + len(text)) / 2]
        cut = min(sentences, key=lambda start: abs(start - even), default=max(1, even))
        return [*self.pieces(text[:cut].rstrip(), size), *self.pieces(text[cut:], size)]

    def wrap(self, ids: Sequence[int]) -> list[int]:
        """`ids` between the tokens that open and close the model's input."""
        return [*self.start, *ids, *self.end]

    def tokens(self, ids: Sequence[int]) -> list[str]:
        return [self.tokenizer.id_to_token(i) for i in ids]

    def text(self, tokens: Sequence[str]) -> str:
        text: str = self.tokenizer.decode([self.tokenizer.token_to_id(t) for t in tokens])
        return text
