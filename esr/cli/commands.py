"""`summarize`, the four stages, and `check`."""

import csv
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TextIO

from typer import Exit, Option, Typer

from esr import explain
from esr.cli import options as o
from esr.cli import output as out
from esr.cli.settings import EXTRACT, PARSING, RERANK, REWRITE, SELECT, command
from esr.errors import UsageError
from esr.files import read_text
from esr.pipeline import Pipeline, Stage
from esr.progress import log, track
from esr.reading import Fields, Source, entries
from esr.record import Record

app = Typer()

TextFormat = Annotated[
    Literal["text", "jsonl"] | None, Option("--format", help="Default: text for a text file, else jsonl.")
]
Explain = Annotated[
    bool, Option("--explain", help="Print each sentence's facts and source words, and why other candidates lost.")
]


class _Run:
    """One command's records on their way from the input files to the output."""

    def __init__(self, files: list[Path], fields: Fields, settings: dict[str, Any]) -> None:
        refiners = settings["refiners"] and [name for name in settings["refiners"] if name != "none"]
        self.pipeline = Pipeline(**{**settings, "refiners": refiners})
        self.sources = [Source(path, fields) for path in files]
        self.failures = 0

    @property
    def has_records(self) -> bool:
        return any(source.holds_records for source in self.sources)

    def records(self) -> Iterator[Record]:
        """Every input's records. One unreadable file among several fails alone, and the rest are kept."""
        return (record for record, _ in entries([f for s in self.sources for f in s.files], self.sources[0].fields))

    def results(self, stage: Stage, records: Iterable[Record] | None = None) -> Iterator[Record]:
        for record in track(self.pipeline.run(records or self.records(), stage), "Records"):
            if record.error:
                self.failures += 1
                log.error("%s", record.error if not record.text else f"Record {record.id}: {record.error}")
            yield record

    def finish(self) -> None:
        if self.failures:
            raise Exit(1)

    def write(self, record: Record, file: TextIO, format: str | None, text: Callable[[Record], str]) -> None:
        if format == "jsonl" or (format is None and self.has_records):
            print(out.json_line(record), file=file)
        elif not record.error:
            name = f"==> {record.id} <==\n" if len(self.sources) > 1 else ""
            print(out.printable(name + text(record)), file=file)
        elif self.has_records:
            print(file=file)  # Line n stays the result of record n.


@command(app, RERANK)
def summarize(
    files: o.Files,
    output: o.Output = None,
    format: TextFormat = None,
    explained: Explain = False,
    text_field: o.TextField = "text",
    reference_field: o.ReferenceField = None,
    **settings: Any,
) -> None:
    """Summarize texts, with the facts behind every sentence."""
    if explained and format == "jsonl":
        raise UsageError("--explain prints text. The JSON Lines output holds the same information without it.")
    run = _Run(files, Fields(text_field, reference_field), settings)
    with out.destination(output, files) as file:
        for record in run.results("summarize"):
            run.write(
                record,
                file,
                "text" if explained else format,
                explain.summary if explained else lambda r: r.summary or "",
            )
    run.finish()


@command(app, EXTRACT)
def extract(
    files: o.Files,
    output: o.Output = None,
    format: Annotated[
        Literal["jsonl", "tsv", "table"] | None, Option(help="Default: table on a terminal, else jsonl.")
    ] = None,
    stats: Annotated[bool, Option("--stats", help="Report facts extracted and kept, and the redundancy.")] = False,
    text_field: o.TextField = "text",
    reference_field: o.ReferenceField = None,
    **settings: Any,
) -> None:
    """Find the facts of texts."""
    run = _Run(files, Fields(text_field, reference_field), settings)
    with out.destination(output, files) as file:
        format = format or ("table" if file.isatty() else "jsonl")
        rows = csv.writer(file, "excel-tab", lineterminator="\n")
        if format == "tsv":
            rows.writerow(out.FACT_COLUMNS)
        for record in run.results("extract"):
            if format == "jsonl":
                print(out.json_line(record), file=file)
            elif format == "tsv":
                rows.writerows(out.tsv_rows(record))
            elif not record.error:
                out.write_table(record, file)
    if stats:
        log.warning("%s", run.pipeline.stages.counts)
    run.finish()


def _stage_command(stage: Stage, settings: dict[str, Any], help: str) -> None:
    @command(app, settings, stage, help)
    def run_stage(
        files: o.Files,
        output: o.Output = None,
        text_field: o.TextField = "text",
        reference_field: o.ReferenceField = None,
        **settings: Any,
    ) -> None:
        run = _Run(files, Fields(text_field, reference_field), settings)
        with out.destination(output, files) as file:
            for record in run.results(stage):
                print(out.json_line(record), file=file)
        run.finish()


_stage_command("select", SELECT, "Score the facts, and choose those for the summary.")
_stage_command("rewrite", REWRITE, "Write candidate summaries of the chosen facts.")
_stage_command("rerank", RERANK, "Check the candidates against the source, and pick the best.")


@command(app, PARSING)
def check(
    files: o.Files,
    output: o.Output = None,
    format: TextFormat = None,
    summary: Annotated[Path | None, Option(help="A text file with the summary of one source file.")] = None,
    summary_field: Annotated[str, Option(help="The field that holds the summary to check.")] = "summary",
    fail: Annotated[bool, Option("--fail", help="Exit with status 3 if a summary is unsupported.")] = False,
    text_field: o.TextField = "text",
    **settings: Any,
) -> None:
    """Tell whether the source supports a summary from anywhere, sentence by sentence."""
    run = _Run(files, Fields(text_field, summary=None if summary else summary_field), settings)
    unsupported = 0
    with out.destination(output, [*files, *filter(None, [summary])]) as file:
        for record in run.results("check", _with_summary(run, summary)):
            unsupported += record.faithful is False
            run.write(record, file, format, explain.verdict)
    run.finish()
    if fail and unsupported:
        raise Exit(3)


def _with_summary(run: _Run, summary: Path | None) -> Iterator[Record]:
    for number, record in enumerate(run.records()):
        if summary is None and not run.has_records and not record.error:
            raise UsageError("A text file needs --summary FILE: the summary to check against it.")
        if summary is not None:
            if number:
                raise UsageError("--summary goes with one source. For many, give records with text and summary.")
            record.offer(read_text(summary))
        yield record
