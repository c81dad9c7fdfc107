"""BERTScore on CTranslate2, without idf weights or rescaling."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from esr.errors import UsageError
from esr.models.cache import converted
from esr.models.runtime import Array, Encoder
from esr.protocols import Runtime
from esr.record import Record
from esr.text.rouge import Overlap

MODEL = "FacebookAI/roberta-base"
# The layers that BERTScore's authors found to agree best with people.
_LAYERS = {"roberta-base": 10, "roberta-large": 17, "distilroberta-base": 5, "bert-base-uncased": 9}
_WINDOW = 510


class BertScore:
    """The argument is MODEL or MODEL@LAYER. A text longer than the window is encoded in pieces, and matched whole."""

    def __init__(self, argument: str | None, runtime: Runtime) -> None:
        self._name, _, layer = (argument or MODEL).partition("@")
        self._layer = layer or str(_LAYERS.get(self._name.rpartition("/")[2], ""))
        if not self._layer.isdecimal():
            raise UsageError(f"Say which layer of {self._name} BERTScore should read: bertscore:{self._name}@LAYER.")
        self.argument, self._runtime = f"{self._name}@{self._layer}", runtime

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(converted(self._name, None, f"encoder@{self._layer}"), None, {}, self._runtime)

    def _embed(self, texts: Sequence[str]) -> list[tuple[Array, Array]]:
        """Each text's unit vectors: those of its words, and those with the marks around each piece as well."""
        subwords = self._encoder.subwords
        pieces = [[subwords.wrap(subwords.ids(p)) for p in subwords.pieces(text.strip(), _WINDOW)] for text in texts]
        encoded = dict(self._encoder.encode([ids for own in pieces for ids in own]))
        units = (states / np.linalg.norm(states, axis=1, keepdims=True) for _, states in sorted(encoded.items()))
        found = []
        for own in pieces:
            states = [next(units) for _ in own]
            words = [piece[len(subwords.start) : len(piece) - len(subwords.end)] for piece in states]
            found.append((np.concatenate(words), np.concatenate(states)))
        return found

    def compare(self, candidates: Sequence[str], reference: str) -> list[Overlap]:
        """Each word is matched with the other text's nearest token, which may be a mark."""
        distinct = list(dict.fromkeys(candidates))
        (their_words, theirs), *embedded = self._embed([reference, *distinct])
        scores = {
            text: Overlap(float((words @ theirs.T).max(1).mean()), float((their_words @ own.T).max(1).mean()))
            for text, (words, own) in zip(distinct, embedded)
            if len(words) and len(their_words)
        }
        return [scores.get(text, Overlap(0.0, 0.0)) for text in candidates]

    def values(self, record: Record) -> Sequence[float]:
        return [score.f1 for score in self.compare([c.text for c in record.candidates or []], record.text)]
