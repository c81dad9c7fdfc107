"""`summarize`, the four stages, and `check`."""

import csv
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, TextIO

from typer import Exit, Option, Typer

from esr import explain
from esr.cli import options as o
from esr.cli import output as out
from esr.cli import table
from esr.cli.run import REFERENCE, RUN, Run, Writer, format_of
from esr.cli.settings import CHECK, EXTRACT, RERANK, REWRITE, SELECT, command
from esr.errors import UsageError
from esr.files import json_line
from esr.pipeline import Stage
from esr.progress import log
from esr.reading import read_document
from esr.record import Record

app = Typer()

Format = Annotated[
    Literal["text", "markdown", "jsonl", "csv", "tsv", "xlsx", "parquet"] | None,
    Option("--format", help="Default: as the output's name says; else text for documents and jsonl for records."),
]
Explain = Annotated[
    bool, Option("--explain", help="Print each sentence's facts and source words, and why other candidates lost.")
]
Page = Annotated[Path | None, Option("--html", metavar="PAGE", help="Also write the evidence as one web page.")]

_ERROR: table.Columns = {"error": (str, lambda record: record.error)}
_SUMMARY: table.Columns = {"summary": (str, lambda record: record.summary)}
_CONFLICTS: table.Columns = {"conflicts": (str, lambda record: explain.conflicts(record) or None)}
_VERDICT: table.Columns = {
    "faithful": (bool, lambda record: record.faithful),
    "support": (float, lambda record: record.support),
    "problems": (str, lambda record: " ".join(problem.message for problem in record.problems or []) or None),
}


def _writer(
    run: Run, format: str | None, text: Callable[[Record], str], columns: table.Columns, laid_out: bool
) -> Writer | None:
    """None for JSON Lines. A text that is `laid_out` in lines stays so in Markdown."""
    inputs = run.inputs
    if format in table.FORMATS:
        return partial(table.writer, format, inputs, {**columns, **_ERROR})
    if format == "jsonl" or (format is None and inputs.has_records):
        return None

    def write(file: TextIO, record: Record) -> None:
        named = len(inputs.files) > 1 and not inputs.combined
        if format == "markdown":
            body = f"Failed: {record.error}" if record.error else text(record)
            body = textwrap.indent(body, "    ") if laid_out else out.markdown(body)
            title = f"## {out.markdown(' '.join(str(record.id).split()))}\n\n" * (named or inputs.has_records)
            print(out.printable(f"{title}{body}\n"), file=file)
        elif format is None and inputs.has_records:
            print(json_line(record), file=file)
        elif not record.error:
            print(out.printable(f"==> {record.id} <==\n" * named + text(record)), file=file)
        elif inputs.has_records:
            print(file=file)  # Line n stays the result of record n.

    return lambda file: nullcontext(partial(write, file))


@command(app, {**RERANK, **RUN, **REFERENCE})
def summarize(
    files: o.Files,
    output: o.Output = None,
    format: Format = None,
    explained: Explain = False,
    page: Page = None,
    combine: Annotated[bool, Option("--combine", help="One summary of all the documents.")] = False,
    **settings: Any,
) -> None:
    """Summarize texts, with the facts behind every sentence."""

    def text(record: Record) -> str:
        summary = explain.summary(record) if explained else record.summary
        return "\n\n".join(filter(None, [summary, explain.conflicts(record)]))

    chosen = format or format_of(output) or ("text" if explained else None)
    if explained and chosen not in ("text", "markdown"):
        raise UsageError("--explain prints text. The JSON Lines output holds the same information without it.")
    run = Run("summarize", files, settings, combined=combine)
    columns = {**_SUMMARY, **_CONFLICTS} if combine else _SUMMARY
    run.write(output, chosen, _writer(run, chosen, text, columns, explained), page)
    run.finish()


@contextmanager
def _facts(format: str | None, file: TextIO) -> Iterator[Callable[[Record], object]]:
    if format == "tsv":
        rows = csv.writer(file, "excel-tab", lineterminator="\n")
        rows.writerow(out.FACT_COLUMNS)
        yield lambda record: rows.writerows(out.tsv_rows(record))
    elif format == "table" or file.isatty():
        yield lambda record: None if record.error else out.write_table(record, file)
    else:
        yield lambda record: print(json_line(record), file=file)


@command(app, {**EXTRACT, **RUN, **REFERENCE})
def extract(
    files: o.Files,
    output: o.Output = None,
    format: Annotated[
        Literal["jsonl", "tsv", "table"] | None, Option(help="Default: table on a terminal, else jsonl.")
    ] = None,
    stats: Annotated[bool, Option("--stats", help="Report facts extracted and kept, and the redundancy.")] = False,
    **settings: Any,
) -> None:
    """Find the facts of texts."""
    if stats and settings["ray"]:
        raise UsageError("--stats counts in this process only. Leave out --ray.")
    run = Run("extract", files, settings)
    if format is None and out.is_file(output):
        format = "tsv" if output and output.suffix == ".tsv" else "jsonl"
    run.write(output, None, None if format == "jsonl" else partial(_facts, format))
    if stats:
        log.warning("%s", run.pipeline.stages.counts)
    run.finish()


def _stage_command(stage: Stage, settings: dict[str, Any], help: str) -> None:
    @command(app, {**settings, **RUN, **REFERENCE}, stage, help)
    def run_stage(files: o.Files, output: o.Output = None, **settings: Any) -> None:
        run = Run(stage, files, settings)
        run.write(output, None, None)
        run.finish()


_stage_command("select", SELECT, "Score the facts, and choose those for the summary.")
_stage_command("rewrite", REWRITE, "Write candidate summaries of the chosen facts.")


@command(app, {**RERANK, **RUN, **REFERENCE})
def rerank(files: o.Files, output: o.Output = None, explained: Explain = False, **settings: Any) -> None:
    """Check the candidates against the source, and pick the best."""
    run = Run("rerank", files, settings)
    run.write(output, None, _writer(run, "text", explain.summary, {}, laid_out=True) if explained else None)
    run.finish()


@command(app, {**CHECK, **RUN})
def check(
    files: o.Files,
    output: o.Output = None,
    format: Format = None,
    page: Page = None,
    summary: Annotated[Path | None, Option(help="A file with the summary of one source file.")] = None,
    summary_field: Annotated[str, Option(help="The field that holds the summary to check.")] = "summary",
    fail: Annotated[bool, Option("--fail", help="Exit with status 3 if a summary is unsupported.")] = False,
    **settings: Any,
) -> None:
    """Tell whether the source supports a summary from anywhere, sentence by sentence."""
    settings["summary_field"] = None if summary else summary_field
    run = Run("check", files, settings, summary=summary and read_document(summary))
    run.protected += filter(None, [summary])
    chosen = format or format_of(output)
    run.write(output, chosen, _writer(run, chosen, explain.verdict, _VERDICT, laid_out=True), page)
    run.finish()
    if fail and run.unsupported:
        raise Exit(3)
