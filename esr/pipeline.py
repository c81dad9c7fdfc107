"""The pipeline: which stages a record needs, run over batches of records."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias, get_args

import msgspec

from esr import screening
from esr.errors import InputError, ModelError, RecordError, UsageError
from esr.progress import log
from esr.protocols import Checker, Chooser, Device, Extractor, Parser, Refiner, Reranker, Rewriter, Runtime, Selector
from esr.ranking import rerank
from esr.reading import Fields, check_text, to_record
from esr.record import Candidate, CheckMode, Decoding, Preset, Quality, Record, Settings, Style
from esr.stages import Spec, Stages

Input: TypeAlias = str | Mapping[str, Any] | Record
Stage: TypeAlias = Literal["facts", "extract", "select", "rewrite", "rerank", "summarize", "check"]

_BATCH_CHARACTERS = 200_000
_CHOICE_SETTINGS = ("words", "focus", "keep", "avoid")
_WRITING_SETTINGS = ("quality", "candidates", "decoding", "seed")


class Pipeline:
    """Stages and settings, with models loaded once and only when needed.

    A stage is a built-in or plug-in name, a trained folder, or an object with the stage's protocol. A setting
    left at None keeps the value that each record brings. Inputs are never modified.
    """

    def __init__(
        self,
        *,
        style: Style | None = None,
        words: int | None = None,
        preset: Preset | None = None,
        quality: Quality | None = None,
        check: CheckMode | None = None,
        focus: str | None = None,
        keep: Sequence[str] | None = None,
        avoid: Sequence[str] | None = None,
        candidates: int | None = None,
        decoding: Decoding | None = None,
        seed: int | None = None,
        parser: Spec | Parser | None = None,
        extractors: Sequence[Spec | Extractor] | None = None,
        refiners: Sequence[Spec | Refiner] | None = None,
        selector: Spec | Selector | None = None,
        chooser: Spec | Chooser | None = None,
        rewriter: Spec | Rewriter | None = None,
        tokenizer: Spec | None = None,
        checker: Spec | Checker | None = None,
        reranker: Spec | Reranker | None = None,
        device: Device = "auto",
        threads: int = 0,
        batch_size: int = 1024,
    ) -> None:
        given: dict[str, Any] = {"style": style, "words": words, "preset": preset, "check": check, "focus": focus}
        given |= {"quality": quality, "candidates": candidates, "decoding": decoding, "seed": seed}
        for name, phrases in (("keep", keep), ("avoid", avoid)):
            given[name] = [phrases] if isinstance(phrases, str) else phrases and list(phrases)
        self.settings = {name: value for name, value in given.items() if value is not None}
        try:
            msgspec.convert({"style": "prose", "words": None, **self.settings}, Settings)
        except msgspec.ValidationError as error:
            raise UsageError(f"Wrong setting: {error}.") from None
        if batch_size < 1:
            raise UsageError(f"The batch size must be at least 1, not {batch_size}.")
        self._batch_size = batch_size
        chosen = {"parser": parser, "selector": selector, "chooser": chooser, "rewriter": rewriter}
        chosen_last = {"checker": checker, "reranker": reranker}
        self.stages = Stages(Runtime(device, threads), {**chosen, **chosen_last}, extractors, refiners, tokenizer)

    def summarize(self, source: Input) -> Record:
        """Every stage. A record keeps the facts that it has, with their pins and drops."""
        return self._one(source, "summarize")

    def extract(self, source: Input) -> Record:
        return self._one(source, "extract")

    def select(self, source: Input) -> Record:
        return self._one(source, "select")

    def rewrite(self, source: Input) -> Record:
        return self._one(source, "rewrite")

    def rerank(self, source: Input) -> Record:
        return self._one(source, "rerank")

    def check(self, source: Input, summary: str | None = None) -> Record:
        """Whether `source` supports `summary`, or the summary that a record has."""
        record = self._record(source, 0, Fields(summary="summary" if summary is None else None))
        if summary is not None:
            record.offer(summary)
        return self._one(record, "check")

    def _one(self, source: Input, stage: Stage) -> Record:
        (record,) = self.run([source], stage)
        if record.error:
            raise RecordError(record.error)
        return record

    def run(self, sources: Iterable[Input], stage: Stage = "summarize") -> Iterator[Record]:
        """Stream the results in order. A record that fails comes out with `error`, and the others whole.

        The stage `facts` only extracts where facts are lacking, and clears nothing.
        """
        if stage not in get_args(Stage):
            raise UsageError(f"There is no stage {stage!r}. Known: {', '.join(get_args(Stage))}.")
        fields = Fields(summary="summary" if stage == "check" else None)
        batch: list[Record] = []
        size = 0
        for position, source in enumerate([sources] if isinstance(sources, str | Mapping | Record) else sources):
            batch.append(self._record(source, position, fields))
            size += len(batch[-1].text)
            if len(batch) >= self._batch_size or size >= _BATCH_CHARACTERS:
                yield from self._process(batch, stage)
                batch, size = [], 0
        yield from self._process(batch, stage)

    @staticmethod
    def _record(source: Input, position: int, fields: Fields) -> Record:
        if isinstance(source, Record):
            facts, candidates = (items and [copy.copy(i) for i in items] for items in (source.facts, source.candidates))
            record = msgspec.structs.replace(source, facts=facts, candidates=candidates)
            for candidate in record.candidates or []:
                candidate.evidence = copy.deepcopy(candidate.evidence)
            return record
        if isinstance(source, str):
            return Record.new(source, position)
        if not isinstance(source, Mapping):
            raise UsageError(f"A source is a string, a mapping or a record, not {type(source).__name__}.")
        return to_record(source, position, fields)

    def _process(self, records: list[Record], stage: Stage) -> list[Record]:
        def step(action: Callable[[list[Record]], None], wanted: Callable[[Record], object]) -> None:
            alike = defaultdict(list)
            for record in records:
                if not record.error and wanted(record):
                    alike[tuple(getattr(record.settings, n) for n in ("preset", *_WRITING_SETTINGS))].append(record)
            for batch in alike.values():
                _isolated(action, batch)

        step(lambda batch: self._prepare(batch, stage), lambda r: True)
        step(self._extract, lambda r: r.facts is None and (stage != "rewrite" or self._writes_from_facts(r)))
        if stage == "check":
            step(self._check, lambda r: True)
        elif stage == "select":
            step(self._select, lambda r: True)
        elif stage not in ("facts", "extract"):
            step(self._select, lambda r: _is_steered(r) or (r.candidates is None and self._writes_from_facts(r)))
            step(self._rewrite, lambda r: r.candidates is None)
            if stage != "rewrite":
                step(self._rerank, lambda r: True)
        return records

    def _stage(self, kind: str, record: Record) -> Any:
        return self.stages.get(kind, record.settings.preset, record.settings.quality)

    def _writes_from_facts(self, record: Record) -> bool:
        rewriter = self._stage("rewriter", record)
        return not hasattr(rewriter, "needs_facts") or rewriter.needs_facts(record)

    def _prepare(self, records: list[Record], stage: Stage) -> None:
        """Apply the settings, and clear what this stage redoes and what new settings make stale."""
        for record in records:
            check_text(record.text)
            record.validate()
        for record in records:
            old, new = record.settings, msgspec.structs.replace(record.settings, **self.settings)
            record.settings = new
            if stage == "check" and record.summary is None:
                raise RecordError("There is no summary to check.")
            if stage in ("check", "facts"):
                continue
            restyled = (old.style, old.preset) != (new.style, new.preset)
            rechosen = restyled or any(getattr(old, name) != getattr(new, name) for name in _CHOICE_SETTINGS)
            rewritten = rechosen or any(getattr(old, name) != getattr(new, name) for name in _WRITING_SETTINGS)
            if stage == "extract":
                record.sentences = record.facts = record.conflicts = None
            if stage in ("extract", "select", "summarize") or restyled:
                record.length = None
            if stage != "rerank" or (rewritten and record.selected):
                if stage == "summarize" and record.candidates and not record.selected:
                    record.meta = {**record.meta, "candidates": [c.text for c in record.candidates]}
                record.candidates = None
            for fact in record.facts or []:
                if stage in ("select", "summarize") or restyled:
                    fact.score = None
                if rechosen:
                    fact.selected = None
            record.summary = record.evidence = record.fallback = None
            record.faithful = record.support = record.problems = None

    def _extract(self, records: list[Record]) -> None:
        self.stages.extraction().fill(records)

    def _select(self, records: list[Record]) -> None:
        """Score the facts if any lacks a score, and choose again unless a choice stands."""
        if unscored := [r for r in records if any(fact.score is None for fact in r.facts or [])]:
            selector = self._stage("selector", records[0])
            for record, scores in zip(unscored, selector.score(unscored), strict=True):
                for fact, score in zip(record.facts or [], scores, strict=True):
                    fact.score, fact.selected = round(float(score), 4), None
                record.length = selector.length(record) if hasattr(selector, "length") else None
        for record in records:
            if _is_steered(record) or not record.selected:
                before = {fact.id for fact in record.selected}
                chosen = self._stage("chooser", record).choose(record)
                for fact in record.facts or []:
                    fact.selected = fact.id in chosen
                if before and chosen != before:
                    record.candidates = None

    def _rewrite(self, records: list[Record]) -> None:
        written = self._stage("rewriter", records[0]).rewrite(records)
        for record, candidates in zip(records, written, strict=True):
            record.candidates = [c for c in candidates if screening.fits(record, c)] or [self._own_words(record, None)]
            record.adopt(record.candidates[0])

    def _own_words(self, record: Record, reason: str | None) -> Candidate:
        reason = reason or ("No rewrite fits the word limit." if record.settings.words else "No candidate has words.")
        if record.facts is None:
            self._extract([record])
        if not record.selected:
            self._select([record])
        if not screening.fits(record, candidate := screening.own_words(record, reason)):
            raise RecordError(f"The selected facts do not fit {record.settings.words} words. Select fewer.")
        return candidate

    def _rerank(self, records: list[Record]) -> None:
        rerank(records, self._stage("reranker", records[0]), lambda: self.stages.get("checker"), self._own_words)

    def _check(self, records: list[Record]) -> None:
        pairs = [(record, Candidate(record.summary or "")) for record in records]
        screening.screen(pairs, self.stages.get("checker").check)
        for record, checked in pairs:
            record.evidence = record.evidence or checked.evidence
            record.faithful, record.support, record.problems = not checked.problems, checked.support, checked.problems


def _is_steered(record: Record) -> bool:
    return any(fact.pin or fact.drop for fact in record.facts or [])


def _isolated(action: Callable[[list[Record]], None], records: list[Record]) -> None:
    """Run `action` on a batch. If a record fails, halve the batch until that record stands alone."""
    try:
        action(records)
    except (InputError, ModelError, UsageError):
        raise
    except Exception as error:  # A fault in a stage that one text brings out must not cost the others either.
        if len(records) == 1:
            log.debug("Record %s failed.", records[0].id, exc_info=True)
            records[0].error = str(error) if isinstance(error, RecordError) else f"{type(error).__name__}: {error}"
        else:
            _isolated(action, records[: len(records) // 2])
            _isolated(action, records[len(records) // 2 :])
