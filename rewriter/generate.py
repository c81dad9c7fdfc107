"""Candidates from a model that was trained to rewrite facts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from esr.models.cache import converted
from esr.models.folder import read_manifest
from esr.models.generator import Generator, Hypothesis, Search
from esr.protocols import Runtime
from esr.record import Candidate, Fact, Qualifier, Record
from esr.text.attribution import brief, is_self_evident, must_credit
from esr.text.draft import Draft, assemble, in_mid_sentence
from esr.text.lexicon import SPEECH
from esr.text.polish import finish, mend
from esr.text.steering import Bans
from esr.text.terms import count_words, has_phrase, is_shouted, words

from .inputs import MAX_FACT_TOKENS, Length, facts_only, filled, in_context
from .variation import varied_choices

BEAMS, _ARTICLE_BEAMS = 6, 3
_RESTORED, _RESTORED_COST = 2, 0.3
_SHORTFALL_COST = 4.0
_INPUT_MULTIPLE = 32

# A record's position in the batch, and the ids of a draft's facts.
_Key: TypeAlias = tuple[int, ...]


class TrainedRewriter:
    """Rewrites each sentence's facts on their own. The n-th candidate is made of every sentence's n-th beam."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        manifest = read_manifest(folder, "rewriter")
        self._paired = manifest.settings["mode"] == "paired"
        self._generator = Generator(converted(str(manifest.base), folder, "seq2seq"), runtime)

    def _input(self, record: Record, draft: Draft, bans: Bans) -> list[int] | None:
        """None for facts too long to rewrite, or with no letter to rewrite."""
        subwords = self._generator.subwords
        if len(subwords.ids(draft.text)) > MAX_FACT_TOKENS or not any(c.isalpha() for c in draft.text):
            return None
        ids = (
            in_context(record, draft, bans.spans, _length(record, draft), subwords)
            if self._paired
            else facts_only(record, draft, subwords)
        )
        return filled(ids, _INPUT_MULTIPLE) if len(ids) <= 3 * MAX_FACT_TOKENS else None

    def rewrite(self, records: Sequence[Record]) -> list[list[Candidate]]:
        """The records of one call have the same decoding settings."""
        choices = [varied_choices(record) for record in records]
        inputs: dict[Search, dict[_Key, list[int]]] = defaultdict(dict)
        for number, (record, own) in enumerate(zip(records, choices)):
            bans, wanted = Bans(record), inputs[_search(record)]
            for draft in {tuple(draft.ids): draft for choice in own for draft in choice}.values():
                if ids := self._input(record, draft, bans):
                    wanted[number, *draft.ids] = ids
        beams = {
            key: found
            for search, wanted in inputs.items()
            for key, found in zip(wanted, self._generator.generate(list(wanted.values()), search))
        }
        return [
            _candidates(record, [[(draft, beams.get((number, *draft.ids), [])) for draft in choice] for choice in own])
            for number, (record, own) in enumerate(zip(records, choices))
        ]


def _is_article(record: Record) -> bool:
    return record.settings.style == "prose" and len(record.sentences or []) > 1


def _search(record: Record) -> Search:
    """An article's facts were chosen to be said in full, which leaves few ways to say them."""
    settings = record.settings
    beams = _ARTICLE_BEAMS if _is_article(record) else BEAMS
    return Search(settings.candidates or beams, settings.decoding, settings.seed)


def _length(record: Record, draft: Draft) -> Length:
    wanted_whole = _is_article(record) or record.settings.keep or any(fact.pin for fact in draft.facts)
    return "full" if wanted_whole else ""


def _rewrites(record: Record, draft: Draft, beams: list[Hypothesis]) -> list[tuple[str, float]]:
    """The beams as finished sentences. Where the best ones lose a source or condition, they follow with it put back."""
    source, style = record.sentence_text(draft.sentence), record.settings.style
    texts = [(mend(text, source), score) for text, score in beams if text]
    if _length(record, draft) == "full":  # Beam search favours short beams, and these facts were chosen to be said.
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
    if qualifier.kind != "attribution" or (style == "headline" and is_self_evident(sentence, fact, qualifier)):
        return False
    return must_credit(fact, qualifier) and SPEECH.isdisjoint(words(sentence)) and not re.search(r":| -", sentence)


def _candidates(record: Record, choices: list[list[tuple[Draft, list[Hypothesis]]]]) -> list[Candidate]:
    """Every rank of beams for the whole choice of facts, and the best beams for each smaller choice."""
    made: dict[str, Candidate] = {}
    for choice in choices:
        options = [_rewrites(record, draft, beams) for draft, beams in choice]
        for rank in range(1 if made else max([1, *map(len, options)])):
            picks = [own[min(rank, len(own) - 1)] if own else None for own in options]
            sentences = (
                (pick[0], draft.ids, None) if pick else (draft.text, draft.ids, "The rewriter cannot take these facts.")
                for (draft, _), pick in zip(choice, picks)
            )
            candidate = assemble(sentences, record.settings.style)
            candidate.likelihood = round(fmean(pick[1] for pick in picks if pick), 4) if any(picks) else None
            made.setdefault(candidate.text, candidate)
    return list(made.values())
