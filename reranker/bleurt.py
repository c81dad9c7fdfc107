"""BLEURT: a BERT with one output, which rates a candidate against a reference. Here the source is the reference."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from esr.errors import ModelError, RecordError
from esr.models import hub
from esr.record import Record

from .torch_feature import TorchFeature

_MARKS = 3


class Bleurt(TorchFeature):
    """Of a source that does not fit beside the candidate, the best piece counts."""

    default, architecture = "Elron/bleurt-base-512", "classifier"

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(hub.fetch(self.argument), trust_remote_code=False)

    def values(self, record: Record) -> Sequence[float]:
        if self._model.config.num_labels != 1:
            raise ModelError(f"{self.argument} is no BLEURT model: it has {self._model.config.num_labels} outputs.")
        texts = [candidate.text for candidate in record.candidates or []]
        source = self._tokenizer.encode(record.text, add_special_tokens=False, verbose=False)
        scores = {text: self._rate(source, text) for text in dict.fromkeys(texts)}
        return [scores[text] for text in texts]

    def _rate(self, source: list[int], candidate: str) -> float:
        import torch

        tokenizer, model = self._tokenizer, self._model
        own, window = tokenizer.encode(candidate, add_special_tokens=False), model.config.max_position_embeddings
        if (room := window - _MARKS - len(own)) < window // 4:
            raise RecordError(f"A candidate has {len(own)} tokens, too many for BLEURT's window of {window}.")
        ratings = []
        for start in range(0, max(1, len(source)), room):
            first = [tokenizer.cls_token_id, *source[start : start + room], tokenizer.sep_token_id]
            ids = torch.tensor([[*first, *own, tokenizer.sep_token_id]], device=model.device)
            segments = torch.arange(ids.shape[1], device=model.device)[None] >= len(first)
            ratings.append(float(model(input_ids=ids, token_type_ids=segments.long()).logits))
        return max(ratings)
