"""Decoding with a sequence-to-sequence model on CTranslate2."""

import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeAlias

import ctranslate2
import msgspec

from esr.errors import ModelError
from esr.models.runtime import batches, engine_settings
from esr.models.subwords import Subwords
from esr.protocols import Runtime
from esr.record import Decoding
from esr.text.segment import split_sentences

Inputs: TypeAlias = Sequence[Sequence[int]]

_BATCH_TOKENS, _BATCH_HYPOTHESES = 2048, 768
_GROUPS = 4
_OPENING_WORDS = 4
_TOP_P, _TOP_K = 0.95, 50
_SPARE_TOKENS = 16
_SEEDING = Lock()  # CTranslate2 has one seed for the whole process.


@dataclass(frozen=True)
class Search:
    """How to decode. Without `most_tokens`, an output may be a little longer than its input."""

    count: int
    decoding: Decoding = "beam"
    seed: int = 0
    least_tokens: int = 1
    most_tokens: int | None = None
    length_penalty: float = 1.0
    repetition_penalty: float = 1.0
    unrepeated_ngram: int = 0
    temperature: float = 0.8


class Hypothesis(NamedTuple):
    """A text and its mean token log-probability."""

    text: str
    likelihood: float


class Generator:
    """The model in a CTranslate2 folder. `tokenizer` is the folder of its tokenizer.json, if that is another."""

    def __init__(self, path: Path, runtime: Runtime, tokenizer: Path | None = None) -> None:
        self.subwords = Subwords(tokenizer or path)
        try:
            self._model = ctranslate2.Translator(str(path), **engine_settings(runtime))
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"{path} does not load as a sequence-to-sequence model: {error}") from error
        config = msgspec.json.decode((path / "config.json").read_bytes())
        self._end = config.get("eos_token", "</s>")
        # The engine adds these marks itself where the converter says so, as fairseq's does.
        self._inside = slice(int(config.get("add_source_bos", 0)), -1 if config.get("add_source_eos") else None)
        self._on_gpu = self._model.device != "cpu"
        self._remember, self._known = runtime.remember, dict[tuple[Search, tuple[int, ...]], list[Hypothesis]]()

    def generate(self, inputs: Inputs, search: Search) -> list[list[Hypothesis]]:
        """Each input's hypotheses: the beams best first, then the samples. A sample drawn twice comes twice."""
        keys = [(search, tuple(ids)) for ids in inputs]
        found = {key: self._known.pop(key) for key in keys if key in self._known}
        new = [key for key in dict.fromkeys(keys) if key not in found]
        found.update(zip(new, self._search([ids for _, ids in new], search)))
        self._known = dict(deque((self._known | found).items(), self._remember))
        return [list(found[key]) for key in keys]

    def _search(self, inputs: Inputs, search: Search) -> list[list[Hypothesis]]:
        sampled = {"nucleus": search.count, "mix": search.count // 2}.get(search.decoding, 0)
        searched = search.count - sampled
        groups = min(searched, {"diverse": _GROUPS, "mix": _GROUPS // 2}.get(search.decoding, 1))
        beams = self._beams(inputs, search, [len(range(group, searched, groups)) for group in range(groups)])
        return [own + drawn for own, drawn in zip(beams, self._samples(inputs, search, sampled))]

    def _beams(self, inputs: Inputs, search: Search, sizes: list[int]) -> list[list[Hypothesis]]:
        """Beam search in groups. No group may open a sentence as the best beam of an earlier group did."""
        if not sizes:
            return [[] for _ in inputs]
        found = self._decode(inputs, search, _BATCH_TOKENS, beam_size=sizes[0], num_hypotheses=sizes[0])
        for ids, beams in zip(inputs, found):
            banned: list[list[str]] = []
            group = beams
            for size in sizes[1:]:
                banned += self._openings(group[0].text) if group else []
                options = {"beam_size": size, "num_hypotheses": size, "suppress_sequences": banned}
                (group,) = self._decode([ids], search, _BATCH_TOKENS, **options)
                beams += group
        return found

    def _openings(self, text: str) -> Iterator[list[str]]:
        """Each sentence's first words. A ban bites at its last token, so that starts a word and misspells none."""
        for start, end in split_sentences(text):
            *first, last = text[start:end].split()[:_OPENING_WORDS]
            for space in ("", " ") if first else ():
                ids = self.subwords.ids(space + " ".join(first)) + self.subwords.ids(f" {last}")[:1]
                yield self.subwords.tokens(ids)

    def _samples(self, inputs: Inputs, search: Search, count: int) -> list[list[Hypothesis]]:
        """On a CPU each input is seeded on its own. A GPU earns its keep only by drawing for many at once."""
        if not count:
            return [[] for _ in inputs]
        options = {"sampling_topk": _TOP_K, "sampling_topp": _TOP_P, "sampling_temperature": search.temperature}
        found = []
        for batch in [inputs] if self._on_gpu else ([ids] for ids in inputs):
            with _SEEDING:
                ctranslate2.set_random_seed(zlib.crc32(repr(batch).encode(), search.seed) >> 1)
                # Unlike beams, samples each hold a copy of the encoded input.
                found += self._decode(
                    batch, search, 6 * _BATCH_TOKENS // count, beam_size=1, num_hypotheses=count, **options
                )
        return found

    def _decode(self, inputs: Inputs, search: Search, tokens: int, **options: Any) -> list[list[Hypothesis]]:
        found: list[list[Hypothesis]] = [[] for _ in inputs]
        prefix = self.subwords.tokens(self.subwords.start)
        for positions in batches(inputs, tokens, self._on_gpu, _BATCH_HYPOTHESES // options["num_hypotheses"]):
            most = search.most_tokens or max(len(inputs[p]) for p in positions) + _SPARE_TOKENS
            outputs = self._model.translate_batch(
                [self.subwords.tokens(inputs[p][self._inside]) for p in positions],
                target_prefix=[prefix] * len(positions) if prefix else None,
                max_input_length=0,
                min_decoding_length=min(search.least_tokens, most),
                max_decoding_length=most,
                length_penalty=search.length_penalty,
                repetition_penalty=search.repetition_penalty,
                no_repeat_ngram_size=search.unrepeated_ngram,
                return_scores=True,
                return_end_token=True,
                **options,
            )
            for position, output in zip(positions, outputs):
                found[position] = [
                    Hypothesis(text, score * len(written) ** (search.length_penalty - 1))
                    for written, score in zip(output.hypotheses, output.scores)
                    if (text := self._whole_sentences(written))
                ]
        return found

    def _whole_sentences(self, tokens: list[str]) -> str:
        """A hypothesis that ran out of room loses the sentence that it was in."""
        text = self.subwords.text(tokens).strip()
        if tokens[-1:] == [self._end]:
            return text
        return text[: max((end for _, end in split_sentences(text)[:-1]), default=0)]
