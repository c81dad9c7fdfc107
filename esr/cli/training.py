"""The `train-` commands of the parser, the extractors, the selector and the rewriter."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from esr import registry
from esr.cli import options as o
from esr.cli.train_command import FIELDS, Figures, Run, train_command, tuning
from esr.errors import UsageError
from esr.pipeline import Pipeline
from esr.protocols import Runtime
from esr.reading import Fields
from esr.record import Record
from esr.text.terms import count_words
from esr.training.data import load_records, require_enough
from esr.training.options import Labels, PairFacts, PairFilter, Pairing, RewriterMode, SelectorModel
from esr.training.scores import rouge_change

app = Typer()

_AMPLE_WORDS = 100_000
_TEXT_BASE = "facebook/bart-base"


@train_command(app, tuning(epochs=8, rate=1.2e-3, batch_tokens=1200))
def train_parser(run: Run) -> Figures:
    """Train the dependency parser on CoNLL-U files."""
    data, validation = ([Path(name) for name in names] for names in (run.data, run.given["validation"] or []))
    train = registry.find("trainer", "parser")
    figures: Figures = train(data, validation, run.given["hold_out"], run.training("parser", "parser"), Runtime())
    return figures


@train_command(app, {})
def train_confidence(run: Run, parser: o.Parser = None) -> Figures:
    """Fit the extractors' confidence to records that have reference `triples`."""
    records = load_records(run.data, Fields(), None, paired=False)
    require_enough(len(records))
    train = registry.find("trainer", "confidence")
    figures: Figures = train(records, Pipeline(parser=parser).stages.get("parser"), run.output)
    return figures


@train_command(app, {**tuning(epochs=2, rate=1e-3, batch_tokens=1200), **FIELDS})
def train_selector(
    run: Run,
    model: Annotated[SelectorModel, Option(help="span scores a passage at once; pair is the paper's.")] = "span",
    labels: Annotated[Labels | None, Option(help="Default: greedy for span, threshold for pair.")] = None,
    fit_length: Annotated[bool, Option(help="Keep the references' length. Turn it off for mixed domains.")] = True,
    style: o.StyleOption = None,
) -> Figures:
    """Train a selector on texts with reference summaries. Going on from a trained one, ample data gets one epoch."""
    options = run.training("selector", model)
    records, held_out = run.records(Pipeline(style=style))
    if options.start_from and "epochs" in run.defaulted and sum(count_words(r.text) for r in records) > _AMPLE_WORDS:
        options, run.settings["epochs"] = replace(options, epochs=1), 1
    labels = labels or ("greedy" if model == "span" else "threshold")
    figures = registry.find("trainer", "selector")(records, held_out, model, labels, options, Runtime(), fit_length)
    before, after = (Pipeline(selector=s, rewriter="concat") for s in (options.start_from or model, run.output))
    return {**figures, **rouge_change(held_out, before, after)}


@train_command(app, {**tuning(epochs=2, rate=7e-4, batch_tokens=1600), **FIELDS})
def train_rewriter(
    run: Run,
    mode: Annotated[
        RewriterMode, Option(help="unpaired is the paper's: any text, no references. text is end to end: no facts.")
    ] = "paired",
    facts: Annotated[
        PairFacts, Option(help="Learn from the facts that match the reference best, or from a selector's choice.")
    ] = "oracle",
    pairs: Annotated[
        PairFilter, Option(help="all also learns from references that say more than their source.")
    ] = "supported",
    style: o.StyleOption = None,
) -> Figures:
    """Train a rewriter to turn facts into sentences."""
    if mode != "paired" and Pairing(mode, facts, pairs) != Pairing(mode):
        raise UsageError(f"--facts and --pairs belong to --mode paired, not {mode}.")
    shipped = "facts-only" if mode == "unpaired" else "bart"
    options = run.training("rewriter", shipped, _TEXT_BASE if mode == "text" else None)
    pipeline = Pipeline(style=style)
    records, held_out = run.records(None if mode == "text" else pipeline, paired=mode != "unpaired")
    if facts == "selected":
        records, held_out = _selected(records, pipeline), _selected(held_out, pipeline)
    oracle, train = Pipeline(selector="oracle").stages.get("selector"), registry.find("trainer", "rewriter")
    figures = train(
        records, held_out, Pairing(mode, facts, pairs), oracle, lambda: pipeline.stages.get("checker"), options
    )
    before, after = (Pipeline(style=style, rewriter=r) for r in (options.start_from or shipped, run.output))
    return {**figures, **rouge_change(held_out, before, after)}


def _selected(records: list[Record], pipeline: Pipeline) -> list[Record]:
    """The records with the choice that they bring, or else the shipped selector's."""
    chosen = pipeline.run([record for record in records if not record.selected], "select")
    return [record if record.selected else next(chosen) for record in records]
