"""The rewriter of `--quality best`: our own candidates, and a large news model's samples beside them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import msgspec

from esr.protocols import Runtime
from esr.record import Candidate, Record
from esr.text.boilerplate import is_article
from esr.text.steering import Bans
from esr.text.terms import count_words, has_phrase, unwrap

from .foreign import TextModel, as_candidates
from .load import load

MODEL = "facebook/bart-large-cnn"
SAMPLES = 12
# The model writes three sentences or more. Of a shorter text that is a copy, and of a much shorter one an invention.
_LEAST_WORDS = 150
# Time grows with the passage, and what the selector ranks lower seldom reaches a summary.
_PASSAGE_TOKENS = 640


class PooledRewriter:
    """Its argument names another large model. `candidates` counts that model's samples."""

    def __init__(self, argument: str | None, runtime: Runtime, tokenizer: str | None = None) -> None:
        self._own, self._large_model = load(None, runtime), (argument or MODEL, runtime, tokenizer)

    @cached_property
    def _large(self) -> TextModel:
        return TextModel(*self._large_model)

    def rewrite(self, records: Sequence[Record]) -> list[list[Candidate]]:
        settings = records[0].settings
        plain = [
            msgspec.structs.replace(r, settings=msgspec.structs.replace(r.settings, candidates=None)) for r in records
        ]
        pools = self._own.rewrite(plain)
        passages = {n: passage for n, r in enumerate(records) if _is_free(r) and (passage := self._passage(r))}
        if passages:
            search = replace(self._large.search(settings.candidates or SAMPLES, settings), decoding="nucleus")
            for number, samples in zip(passages, self._large.write(list(passages.values()), search)):
                pools[number] += as_candidates(records[number].settings, samples)
        return pools

    def _passage(self, record: Record) -> str | None:
        """The sentences with the best facts, in the text's order, without those that the user rules out."""
        bans, spans = Bans(record), record.sentences or []
        sentences, scores = [unwrap(record.text[start:end]) for start, end in spans], [0.0] * len(spans)
        barred = {n for n, text in enumerate(sentences) if any(has_phrase(text, p) for p in record.settings.avoid)}
        for fact in record.facts or []:
            scores[fact.sentence] = max(scores[fact.sentence], fact.score or 0.0)
            if bans.rules_out(fact):
                barred.add(fact.sentence)
        chosen, room = [], _PASSAGE_TOKENS
        for number in sorted(set(range(len(spans))) - barred, key=lambda n: (-scores[n], n)):
            if room and (size := len(self._large.subwords.ids(sentences[number]))) <= room:
                chosen.append(number)
                room -= size
        passage = " ".join(sentences[number] for number in sorted(chosen))
        return passage if count_words(passage) >= _LEAST_WORDS else None


def _is_free(record: Record) -> bool:
    """Whether the large model may choose what to say. A pin, a kept phrase or a focus needs the chosen facts."""
    settings = record.settings
    if not is_article(record) or count_words(record.text) < _LEAST_WORDS:
        return False
    return not (settings.focus or settings.keep or any(fact.pin for fact in record.facts or []))
