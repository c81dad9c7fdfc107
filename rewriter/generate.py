"""Candidates from a model that was trained to rewrite facts."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from esr.models.cache import converted
from esr.models.folder import read_manifest
from esr.models.generator import Generator, Hypothesis, Search
from esr.protocols import Runtime
from esr.record import Candidate, Fact, Qualifier, Record
from esr.text.attribution import brief, is_self_evident, must_credit
from esr.text.boilerplate import is_article
from esr.text.draft import Draft, assemble
from esr.text.lexicon import SPEECH
from esr.text.polish import finish, in_mid_sentence, mend
from esr.text.steering import Bans
from esr.text.terms import count_words, has_phrase, is_shouted, words

from .inputs import MAX_FACT_TOKENS, Length, facts_only, filled, in_context
from .variation import varied_choices

BEAMS = 6
_RESTORED, _RESTORED_COST = 2, 0.3
_SHORTFALL_COST = 4.0
_INPUT_MULTIPLE = 32


# Wordings of one sentence, each with its mean token log-probability.
_Options: TypeAlias = list[tuple[str, float]]


class TrainedRewriter:
    """Rewrites each sentence's facts on their own. The n-th candidate is made of every sentence's n-th beam.

    With `mends_only`, a draft of a text of several sentences is rewritten only if it had to move or supply words.
    """

    def __init__(self, folder: Path, runtime: Runtime, mends_only: bool = False) -> None:
        manifest = read_manifest(folder, "rewriter")
        self._paired = manifest.settings["mode"] == "paired"
        self._mends_only, self._runtime = mends_only, runtime
        # Converted now, though loaded only when needed: a later text must not be the first to want a network.
        self._converted = converted(str(manifest.base), folder, "seq2seq")

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self._converted, self._runtime)

    def _input(self, record: Record, draft: Draft, bans: Bans, length: Length) -> list[int] | None:
        """None for facts too long to rewrite, with no letter to rewrite, or under a speaker's label."""
        if any(q.kind == "speaker" and draft.text.startswith(f"{q.text}:") for q in draft.facts[0].qualifiers):
            return None  # The model learned from news, and drops or doubles the label.
        subwords = self._generator.subwords
        if len(subwords.ids(draft.text)) > MAX_FACT_TOKENS or not any(c.isalpha() for c in draft.text):
            return None
        ids = (
            in_context(record, draft, bans.spans, length, subwords)
            if self._paired
            else facts_only(record, draft, subwords)
        )
        return filled(ids, _INPUT_MULTIPLE) if len(ids) <= 3 * MAX_FACT_TOKENS else None

    def _stands(self, record: Record, draft: Draft) -> bool:
        """Whether an article's draft is left as it is. The shipped model cuts words that such sentences need."""
        settings = record.settings
        if not self._mends_only or settings.candidates or settings.decoding != "beam":
            return False
        return not draft.reordered and any(fact.quotes_its_verb for fact in draft.facts)

    def rewrite(self, records: Sequence[Record]) -> list[list[Candidate]]:
        """The records of one call have the same decoding settings."""
        settings = records[0].settings
        search = Search(settings.candidates or BEAMS, settings.decoding, settings.seed)
        choices = [varied_choices(record) for record in records]
        options: list[dict[tuple[int, ...], _Options]] = [{} for _ in records]
        waiting = []
        for record, own, known in zip(records, choices, options):
            bans, article = Bans(record), is_article(record)
            for key, draft in {tuple(draft.ids): draft for choice in own for draft in choice}.items():
                whole = article or record.settings.keep or any(fact.pin for fact in draft.facts)
                length: Length = "full" if whole else ""
                if article and self._stands(record, draft):
                    known[key] = [(draft.text, 0.0)]
                elif ids := self._input(record, draft, bans, length):
                    waiting.append((ids, record, draft, length, known))
        written = self._generator.generate([ids for ids, *_ in waiting], search) if waiting else []
        for (_, record, draft, length, known), beams in zip(waiting, written):
            known[tuple(draft.ids)] = _rewrites(record, draft, length, beams)
        return [_candidates(*own) for own in zip(records, choices, options)]


def _rewrites(record: Record, draft: Draft, length: Length, beams: list[Hypothesis]) -> _Options:
    """The beams as finished sentences. Where the best ones lose a source or condition, they follow with it put back."""
    source, style = record.sentence_text(draft.sentence), record.settings.style
    texts = [(mend(text, source), score) for text, score in beams if text]
    if length == "full":  # Beam search favours short beams, and these facts were chosen to be said.
        size = count_words(draft.text)
        texts = [(text, score - _SHORTFALL_COST * max(0.0, 1 - count_words(text) / size)) for text, score in texts]
        texts.sort(key=lambda pair: -pair[1])
    for text, score in texts[:_RESTORED]:
        frames = ((fact, qualifier) for fact in draft.facts for qualifier in fact.qualifiers)
        if lost := dict.fromkeys(q.text for fact, q in frames if _is_lost(fact, q, text, style)):
            endings = map(brief, lost) if style == "headline" else lost
            closed = ", ".join([finish(text, "headline"), *map(in_mid_sentence, endings)])
            texts.append((closed, score - _RESTORED_COST))
    case = str.upper if is_shouted(draft.text) else str
    return [(case(finish(text, style)), score) for text, score in texts]


def _is_lost(fact: Fact, qualifier: Qualifier, sentence: str, style: str) -> bool:
    if qualifier.kind == "condition":
        return not has_phrase(sentence, " ".join(qualifier.text.split()[:1]))
    if (
        qualifier.kind != "attribution"
        or qualifier.mention
        or (style == "headline" and is_self_evident(sentence, fact, qualifier))
    ):
        return False
    return must_credit(fact, qualifier) and SPEECH.isdisjoint(words(sentence)) and not re.search(r":| -", sentence)


def _candidates(record: Record, choices: list[list[Draft]], known: dict[tuple[int, ...], _Options]) -> list[Candidate]:
    """Every rank of beams for the whole choice of facts, and the best beams for each smaller choice."""
    made: dict[str, Candidate] = {}
    for choice in choices:
        options = [known.get(tuple(draft.ids), []) for draft in choice]
        for rank in range(1 if made else max([1, *map(len, options)])):
            picks = [own[min(rank, len(own) - 1)] if own else None for own in options]
            sentences = (
                (pick[0], draft.ids, None) if pick else (draft.text, draft.ids, "The rewriter cannot take these facts.")
                for draft, pick in zip(choice, picks)
            )
            candidate = assemble(sentences, record.settings.style)
            candidate.likelihood = round(fmean(pick[1] for pick in picks if pick), 4) if any(picks) else None
            made.setdefault(candidate.text, candidate)
    return list(made.values())
