"""Candidates from a sequence-to-sequence model."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean

from esr.models.folder import MANIFEST, read_manifest
from esr.models.runtime import Generator
from esr.protocols import Runtime
from esr.record import Candidate, Record
from esr.text.draft import Draft, assemble, drafts
from esr.text.polish import finish, mend
from esr.text.steering import Bans

from .inputs import MAX_FACT_TOKENS, Length, facts_only, filled, in_context

SHIPPED = Path(__file__).parent / "weights"
BEAMS = 6
ARTICLE_LENGTH: Length = "full"
_INPUT_MULTIPLE = 32


class TrainedRewriter:
    """Rewrites each sentence's facts on their own. The n-th candidate is made of every sentence's n-th beam."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        manifest = read_manifest(folder, "rewriter")
        self._paired = manifest.settings["mode"] == "paired"
        self._generator = Generator(str(manifest.base), folder, runtime)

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
        groups = [drafts(record, record.selected) for record in records]
        inputs = [
            self._input(record, draft, bans)
            for record, own, bans in zip(records, groups, map(Bans, records))
            for draft in own
        ]
        written = iter(self._generator.beams([ids for ids in inputs if ids], BEAMS))
        beams = (next(written) if ids else [] for ids in inputs)
        return [_candidates(record, own, list(islice(beams, len(own)))) for record, own in zip(records, groups)]


def _length(record: Record, draft: Draft) -> Length:
    if any(fact.pin for fact in draft.facts) or record.settings.keep:
        return "full"
    return ARTICLE_LENGTH if record.settings.style == "prose" and len(record.sentences or []) > 1 else ""


def _candidates(record: Record, groups: list[Draft], beams: list[list[tuple[str, float]]]) -> list[Candidate]:
    style, made = record.settings.style, dict[str, Candidate]()
    for rank in range(BEAMS):
        sentences: list[tuple[str, list[int], str | None]] = []
        scores = []
        for draft, own in zip(groups, beams):
            if own := [(text, score) for text, score in own if text]:
                text, score = own[min(rank, len(own) - 1)]
                source = record.text[slice(*record.sentence_span(draft.sentence))]
                sentences.append((finish(mend(text, source), style), draft.ids, None))
                scores.append(score)
            else:
                sentences.append((draft.text, draft.ids, "The rewriter cannot take these facts."))
        candidate = assemble(sentences, style)
        candidate.likelihood = round(fmean(scores), 4) if scores else None
        made.setdefault(candidate.text, candidate)
    return list(made.values())


class ForeignRewriter:
    """A model that esr did not train. It reads the chosen facts as a text, and the check finds its evidence."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self._generator = Generator(name, None, runtime)

    def rewrite(self, records: Sequence[Record]) -> list[list[Candidate]]:
        subwords = self._generator.subwords
        inputs = [subwords.wrap(subwords.ids(" ".join(d.text for d in drafts(r, r.selected)))) for r in records]
        return [
            [Candidate(text, likelihood=round(score, 4)) for text, score in beams]
            for beams in self._generator.beams(inputs, BEAMS)
        ]


def load(model: str | None, runtime: Runtime) -> TrainedRewriter | ForeignRewriter:
    if model is None or Path(model, MANIFEST).exists():
        return TrainedRewriter(Path(model or SHIPPED / "bart"), runtime)
    return ForeignRewriter(model, runtime)


def load_facts_only(argument: str | None, runtime: Runtime) -> TrainedRewriter:
    return TrainedRewriter(SHIPPED / "facts-only", runtime)
