"""From what a client sent, which is not trusted, to records that the pipeline has run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import msgspec
from fastapi import HTTPException
from msgspec.structs import asdict

from esr.cli.settings import RERANK
from esr.errors import RecordError
from esr.pipeline import Pipeline, Stage
from esr.reading import Fields, to_record
from esr.record import Record, Settings, Span
from esr.web.batcher import Batcher

OPTIONS = ("style", "words", "focus", "keep", "avoid", "check")
# These choose models, and so downloads and memory: only the command line sets them.
_FIXED = {*RERANK, "extractor", "refiner", "chooser", "checker"} - {*OPTIONS, *Record.__struct_fields__}
MAX_RECORDS = 1000
# Work grows with the square of the candidates, and with the characters under every span.
_MAX_CANDIDATES = 250
_MAX_CANDIDATE_CHARACTERS = 1_000_000
_MAX_PHRASES = 100
_MAX_COVER = 200
# After a pin, only the sentences whose facts changed are written again.
_REMEMBERED_REWRITES = 512
_WARM_UP = {"text": "The town repaired its bridge. It opened in May.", "summary": "The town mended its bridge."}


def decode(body: bytes | str, type: Any) -> Any:
    try:
        return msgspec.json.decode(body, type=type)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RecordError(f"The request is malformed: {error}.") from None


class Service:
    """`settings` are the server's own: defaults for `OPTIONS`, and binding for the rest."""

    def __init__(self, pipeline: Pipeline, settings: Mapping[str, Any], max_characters: int) -> None:
        self.settings = _settings({"style": "prose", "words": None, **settings})
        pipeline.stages.runtime = replace(pipeline.stages.runtime, remember=_REMEMBERED_REWRITES)
        self._batcher, self._max_characters = Batcher(pipeline), max_characters

    def warm_up(self) -> None:
        """Load every model now, so that no request waits for a download, or causes one."""
        for stage in ("summarize", "check"):
            self.run([self.admit(_WARM_UP, stage)], stage)

    def admit(self, row: Mapping[str, Any], stage: Stage, position: int = 0) -> Record:
        """The record of a row, with the row's options applied as flags would be."""
        if fixed := sorted(_FIXED.intersection(row)):
            raise RecordError(f"A request cannot set {fixed[0]!r}: that is chosen when the server starts.")
        options = {name: row[name] for name in OPTIONS if name in row}
        rest = {name: value for name, value in row.items() if name not in OPTIONS}
        record = to_record(rest, position, Fields(summary="summary" if stage == "check" else None))
        if record.error:
            return record
        is_record = "format" in row and "format" not in record.meta
        own = asdict(record.settings) if is_record else record.meta.pop("settings", {})
        if not isinstance(own, dict) or not own.keys() <= {*Settings.__struct_fields__}:
            raise RecordError(f"`settings` is an object with any of {', '.join(OPTIONS)}.")
        record.settings = _settings(asdict(self.settings) | {name: own[name] for name in OPTIONS if name in own})
        if (settings := _settings(asdict(record.settings) | options)) != record.settings:
            choose_again(record, rescore=settings.style != record.settings.style)
            record.settings = settings
        _check_shape(record)
        return record

    def within_limits(self, records: Iterable[Record]) -> list[Record]:
        """The records, unless they are too many or too long. None is read beyond the limit."""
        taken, size = list[Record](), 0
        for record in records:
            taken.append(record)
            size += max(len(record.text), len(record.summary or ""))
            if len(taken) > MAX_RECORDS:
                raise HTTPException(413, f"A request may hold {MAX_RECORDS:,} texts. Run more with the command line.")
            if size > self._max_characters:
                raise HTTPException(413, f"The text is over {self._max_characters:,} characters (--max-characters).")
        return taken

    def run(self, records: Iterable[Record], stage: Stage) -> list[Record]:
        return self._batcher.run(self.within_limits(records), stage)

    def one(self, record: Record, stage: Stage) -> Record:
        if not record.error:
            (record,) = self.run([record], stage)
        if record.error:
            raise RecordError(record.error)
        return record


def choose_again(record: Record, rescore: bool = False) -> None:
    """Forget the choice of facts and what was written from it. The facts stay, so nothing is parsed again."""
    if record.selected:
        record.candidates = None
    for fact in record.facts or []:
        fact.selected, fact.score = None, None if rescore else fact.score


def _settings(values: dict[str, Any]) -> Settings:
    try:
        return msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise RecordError(f"Wrong setting: {error}.") from None


def _spans(record: Record) -> Iterator[Span]:
    yield from record.sentences or []
    yield from (span for fact in record.facts or [] for part in fact.parts for span in (*part.spans, *part.own_spans))


def _check_shape(record: Record) -> None:
    """Refuse a small record that would cost as much as a huge one."""
    sizes = [len(candidate.text) for candidate in record.candidates or []]
    if len(sizes) > _MAX_CANDIDATES or sum(sizes) > _MAX_CANDIDATE_CHARACTERS:
        raise RecordError(
            f"A record may have {_MAX_CANDIDATES} candidates, of {_MAX_CANDIDATE_CHARACTERS:,} characters."
        )
    if len(record.settings.keep) + len(record.settings.avoid) > _MAX_PHRASES:
        raise RecordError(f"A record may keep or avoid {_MAX_PHRASES} phrases.")
    if sum(end - start for start, end in _spans(record)) > _MAX_COVER * len(record.text):
        raise RecordError(f"The record's spans cover its text more than {_MAX_COVER} times.")
    for text, evidence in [
        (record.summary or "", record.evidence),
        *((c.text, c.evidence) for c in record.candidates or []),
    ]:
        edges = [0, *(edge for entry in evidence or [] for edge in entry.span), len(text)]
        if edges != sorted(edges):
            raise RecordError("The spans of a summary's evidence must lie in it, one after the other.")
