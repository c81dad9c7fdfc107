"""One command's records on their way from the input files to the output."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TextIO, TypeAlias

from msgspec.structs import replace
from typer import Exit, Option

from esr.batch import cluster
from esr.batch.inputs import Inputs
from esr.batch.journal import Journal, chunks, fingerprint
from esr.cli import options as o
from esr.cli import output as out
from esr.cli import table
from esr.errors import UsageError
from esr.files import json_line
from esr.formats import BY_SUFFIX, Format, suffix_of
from esr.pipeline import Pipeline, Stage
from esr.progress import log, track
from esr.reading import Fields
from esr.record import Record

# Given the output, gives the function that writes one record.
Writer: TypeAlias = Callable[[TextIO], AbstractContextManager[Callable[[Record], object]]]

_Sheet = Annotated[str | None, Option(help="The sheet of a workbook that has several.", rich_help_panel="Input")]
_InputFormat = Annotated[
    Format | None, Option(help="The input's format, where its name does not tell.", rich_help_panel="Input")
]
_Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Ray cluster at HOST:PORT.", rich_help_panel="Running")
]
# The options that `Run` takes besides those of `Pipeline`.
RUN = {
    "text_field": (o.TextField, "text"),
    "sheet": (_Sheet, None),
    "input_format": (_InputFormat, None),
    "ray": (_Ray, None),
}
REFERENCE = {"reference_field": (o.ReferenceField, None)}


def format_of(output: Path | None) -> str | None:
    """The format that an output's name asks for."""
    format = BY_SUFFIX.get(suffix_of(output.name)) if output else None
    if format in ("html", "pdf", "docx"):
        raise UsageError(f"esr writes no {format} to -o. --html PAGE writes a web page; --format overrides the name.")
    return "jsonl" if format == "json" else format if format in ("text", "markdown", "jsonl", *table.FORMATS) else None


class Run:
    """`settings` are a command's options. `options` are those of `Inputs`."""

    def __init__(self, stage: Stage, files: list[Path], settings: dict[str, Any], **options: Any) -> None:
        self.stage, self._ray = stage, settings.pop("ray")
        names = ("text_field", "reference_field", "summary_field", "sheet", "input_format")
        fields = Fields(*(settings.pop(name, None) for name in names))
        self._settings, self.pipeline = settings, Pipeline(**settings)
        self.inputs = Inputs.of(files, fields, **options)
        self.protected = self.inputs.paths
        self.failures = self.unsupported = 0

    def write(self, output: Path | None, format: str | None, writer: Writer | None, page: Path | None = None) -> None:
        """Run, and write with `writer`, or as JSON Lines without one."""
        for path in (output, page):
            out.protect(path, self.protected)
        if page and (output or Path("-")).resolve() == page.resolve():
            raise UsageError("--html and the output need a file each.")
        with ExitStack() as stack:
            if format in table.FORMATS or self._ray:
                stack.enter_context(self.inputs.repeatable())
            brief = format in table.FORMATS and not page
            if journal := self._journal(output, brief):
                results = stack.enter_context(journal).results(partial(self._results, chunked=True, brief=brief))
            else:
                results = self._results(0, chunked=False, brief=brief)
            records, tag = self._counted(results), journal.fingerprint if journal else None
            if journal and not writer and journal.output.suffix != ".gz":
                _drain(records, page, tag)
                journal.publish()
                return
            file = stack.enter_context(out.destination(output, [], tag))
            write = stack.enter_context(writer(file)) if writer else lambda record: print(json_line(record), file=file)
            _drain(_passing(records, write), page, tag)

    def finish(self) -> None:
        if self.failures:
            raise Exit(1)

    def _journal(self, output: Path | None, brief: bool) -> Journal | None:
        """None where nothing can resume: a stream is gone once it is written or read."""
        if output is None or not out.is_file(output) or any(file.is_pipe for file in self.inputs.files):
            return None
        return Journal(output.resolve(), fingerprint(self.inputs, self._settings, self.stage, brief))

    def _results(self, skip: int, chunked: bool, brief: bool) -> Iterator[Record]:
        if self._ray:
            results = cluster.results(self._ray, self.inputs, skip, self._settings, self.stage)
        else:
            records = islice(self.inputs.records(), skip, None)
            parts = chunks(records) if chunked else [records]
            results = (record for part in parts for record in self.pipeline.run(part, self.stage))
        return map(_brief, results) if brief else results

    def _counted(self, records: Iterator[Record]) -> Iterator[Record]:
        for record in track(records, "Records"):
            self.unsupported += record.faithful is False
            if record.error:
                self.failures += 1
                log.error("%s", record.error if not record.text else f"Record {record.id}: {record.error}")
            yield record


def _brief(record: Record) -> Record:
    """Without what a table does not show, which is most of a record's size."""
    return replace(record, sentences=None, facts=None, candidates=None, meta={})


def _passing(records: Iterator[Record], write: Callable[[Record], object]) -> Iterator[Record]:
    for record in records:
        write(record)
        yield record


def _drain(records: Iterator[Record], page: Path | None, tag: str | None) -> None:
    if page is None:
        deque(records, maxlen=0)
        return
    from esr.web.report import write_report

    with out.destination(page, [], tag) as file:
        write_report(records, file)
