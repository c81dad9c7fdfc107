"""`esr evaluate`."""

import json
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from esr.cli import options as o
from esr.cli.output import printable
from esr.errors import UsageError
from esr.evaluation.matching import read_items, read_references
from esr.evaluation.metrics import DUC, BertScore, Measure, Metric, Rouge, Several, Unsupported
from esr.pipeline import Pipeline
from esr.protocols import Runtime
from esr.reading import Fields

app = Typer()

_ROUGE, _MORE = "ROUGE", "More scores"


@app.command()
def evaluate(
    output: Annotated[str, Argument(metavar="OUT", help="A system's rows with `id` and `summary`.")],
    references: Annotated[
        str | None, Option(metavar="DATA", help="A file or data set. Default: the references that esr kept in OUT.")
    ] = None,
    baselines: Annotated[
        list[str] | None, Option("--baseline", help="Another system's rows, for a paired test. Repeatable.")
    ] = None,
    format: Annotated[Literal["text", "json"], Option(help="Tables, or one JSON object.")] = "text",
    seed: Annotated[int, Option(min=0, help="The seed of the intervals and the test.")] = 0,
    measure: Annotated[Measure, Option(help="What to report of each ROUGE.", rich_help_panel=_ROUGE)] = "f1",
    several: Annotated[Several, Option(help="How several references combine.", rich_help_panel=_ROUGE)] = "best",
    byte_limit: Annotated[
        int | None, Option("--bytes", help="Score only each text's first bytes.", rich_help_panel=_ROUGE)
    ] = None,
    duc: Annotated[
        bool, Option("--duc", help="--measure recall --several mean --bytes 75.", rich_help_panel=_ROUGE)
    ] = False,
    split: Annotated[
        bool, Option("--split-sentences", help="For Lsum, split lines into sentences.", rich_help_panel=_ROUGE)
    ] = False,
    bertscore: Annotated[bool, Option("--bertscore", help="Add BERTScore.", rich_help_panel=_MORE)] = False,
    bertscore_model: Annotated[str | None, Option(metavar="NAME@LAYER", rich_help_panel=_MORE)] = None,
    unsupported: Annotated[
        bool, Option("--unsupported", help="Add the share of summaries that fail the check.", rich_help_panel=_MORE)
    ] = False,
    stages: Annotated[
        bool, Option("--by-stage", help="Score each stage of esr's own output.", rich_help_panel=_MORE)
    ] = False,
    rewriter: Annotated[
        str | None, Option(help="With --by-stage, also rewrite the oracle's facts with it.", rich_help_panel=_MORE)
    ] = None,
    summary_field: Annotated[str, Option(help="The field of OUT that holds the summary.")] = "summary",
    reference_field: o.ReferenceField = None,
    text_field: o.TextField = "text",
    device: o.DeviceOption = "auto",
) -> None:
    """Score summaries against references, and compare systems."""
    from esr.evaluation import report  # SciPy is slow to import.

    if duc and Rouge(measure, several, byte_limit) != Rouge():
        raise UsageError("--duc sets --measure, --several and --bytes. Pass either it or them.")
    if rewriter and not stages:
        raise UsageError("--rewriter belongs to --by-stage.")
    if output == "-" and references is None:
        raise UsageError("Standard input can be read only once. Pass --references, or a file as OUT.")
    rouge = (
        Rouge(DUC.measure, DUC.several, DUC.byte_limit, split) if duc else Rouge(measure, several, byte_limit, split)
    )
    fields = Fields(text_field, reference_field, summary_field)
    wanted = read_references(references or output, fields, only_kept=references is None)
    items = read_items(output, wanted, summary_field)
    others = {name: read_items(name, wanted, summary_field) for name in baselines or []}
    more: list[Metric] = []
    if bertscore or bertscore_model:
        more.append(BertScore(bertscore_model, rouge.several, Runtime(device)))
    if unsupported:
        more.append(Unsupported(Pipeline(device=device)))
    rewriting = Pipeline(rewriter=rewriter, device=device) if rewriter else None
    of_stages = report.evaluate_stages(items, rouge, rewriting) if stages else {}
    result = report.evaluate(items, others, rouge, more, seed) | of_stages
    print(json.dumps(result, indent=2) if format == "json" else printable(report.as_text(result)))
