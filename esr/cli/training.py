"""The `train-` commands."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from esr import registry
from esr.cli import options as o
from esr.errors import UsageError
from esr.models.folder import MANIFEST
from esr.pipeline import Pipeline
from esr.protocols import Runtime
from esr.reading import Fields, Source
from esr.training.card import figure_table, write_card
from esr.training.data import load_records
from esr.training.options import Labels, RewriterMode, SelectorModel, Training

app = Typer()

_ENCODER = "distilbert/distilroberta-base"

Data = Annotated[list[Path], Argument(metavar="DATA...", help="Training files.")]
Folder = Annotated[Path, Option("--output", "-o", help="The folder to write. An interrupted run resumes in it.")]
Validation = Annotated[list[Path] | None, Option(help="Held-out files, scored at the end. Repeatable.")]
Base = Annotated[str, Option(help="The base model: a Hugging Face name or a folder.")]
StartFrom = Annotated[Path | None, Option(help="Go on from this trained folder's weights.")]
Epochs = Annotated[int, Option(help="Passes over the data.")]
Rate = Annotated[float, Option(help="The peak learning rate.")]
BatchTokens = Annotated[int, Option(help="Input tokens in one step.")]
Rank = Annotated[int, Option(help="The rank of the LoRA adapter.")]
Terms = Annotated[str | None, Option(help="The data's licence or terms, for the card.")]


def _vacant(folder: Path) -> Path:
    if (folder / MANIFEST).exists() or (folder / "README.md").exists() or folder.is_file():
        raise UsageError(f"{folder} holds a finished model or other files. Choose another folder, or delete it.")
    return folder


def _finish(folder: Path, data: Sequence[Path], terms: str | None, figures: Mapping[str, float]) -> None:
    arguments = sys.argv[1:]
    if "--terms" in arguments:
        del arguments[arguments.index("--terms") : arguments.index("--terms") + 2]
    write_card(folder, shlex.join(["esr", *arguments]), data, terms, figures)
    print(figure_table(figures))


@app.command()
def train_parser(
    data: Data,
    output: Folder,
    validation: Annotated[Path | None, Option(help="A held-out treebank.")] = None,
    base: Base = _ENCODER,
    start_from: StartFrom = None,
    epochs: Epochs = 8,
    rate: Rate = 1.2e-3,
    batch_tokens: BatchTokens = 1200,
    rank: Rank = 16,
    seed: int = 0,
    terms: Terms = None,
) -> None:
    """Train the dependency parser on CoNLL-U files."""
    options = Training(_vacant(output), base, epochs, rate, batch_tokens, rank, seed, start_from)
    _finish(output, data, terms, registry.find("trainer", "parser")(data, validation, options, Runtime()))


@app.command()
def train_confidence(data: Data, output: Folder, parser: o.Parser = None, terms: Terms = None) -> None:
    """Fit the extractors' confidence to records that have reference `triples`."""
    records = [record for path in data for record in Source(path, Fields()) if not record.error]
    train = registry.find("trainer", "confidence")
    _finish(_vacant(output), data, terms, train(records, Pipeline(parser=parser).stages.get("parser"), output))


@app.command()
def train_selector(
    data: Data,
    output: Folder,
    validation: Validation = None,
    model: Annotated[SelectorModel, Option(help="span scores a passage at once; pair is the paper's.")] = "span",
    labels: Annotated[Labels | None, Option(help="Default: greedy for span, threshold for pair.")] = None,
    style: o.StyleOption = None,
    base: Base = _ENCODER,
    start_from: StartFrom = None,
    epochs: Epochs = 2,
    rate: Rate = 1e-3,
    batch_tokens: BatchTokens = 1200,
    rank: Rank = 16,
    seed: int = 0,
    terms: Terms = None,
    text_field: o.TextField = "text",
    reference_field: o.ReferenceField = None,
) -> None:
    """Train a selector on texts with reference summaries."""
    options = Training(_vacant(output), base, epochs, rate, batch_tokens, rank, seed, start_from)
    fields, pipeline = Fields(text_field, reference_field), Pipeline(style=style)
    records, held_out = (load_records(paths, fields, pipeline, True) for paths in (data, validation or []))
    labels = labels or ("greedy" if model == "span" else "threshold")
    train = registry.find("trainer", "selector")
    _finish(output, data, terms, train(records, held_out, model, labels, options, Runtime()))


@app.command()
def train_rewriter(
    data: Data,
    output: Folder,
    validation: Validation = None,
    mode: Annotated[RewriterMode, Option(help="unpaired is the paper's: any text, no references.")] = "paired",
    style: o.StyleOption = None,
    base: Base = "facebook/bart-base",
    start_from: StartFrom = None,
    epochs: Epochs = 2,
    rate: Rate = 7e-4,
    batch_tokens: BatchTokens = 1600,
    rank: Rank = 16,
    seed: int = 0,
    terms: Terms = None,
    text_field: o.TextField = "text",
    reference_field: o.ReferenceField = None,
) -> None:
    """Train a rewriter to turn facts into sentences."""
    options = Training(_vacant(output), base, epochs, rate, batch_tokens, rank, seed, start_from)
    fields, pipeline = Fields(text_field, reference_field), Pipeline(style=style)
    records, held_out = (load_records(p, fields, pipeline, mode == "paired") for p in (data, validation or []))
    oracle, checker = Pipeline(selector="oracle").stages.get("selector"), pipeline.stages.get("checker")
    train = registry.find("trainer", "rewriter")
    _finish(output, data, terms, train(records, held_out, mode, oracle, checker, options))


@app.command()
def train_reranker(
    data: Data,
    output: Folder,
    features: Annotated[list[str] | None, Option("--feature", help="Use only this feature. Repeatable.")] = None,
    terms: Terms = None,
) -> None:
    """Fit the re-ranker's weights to records that have candidates and reference summaries."""
    records = load_records(data, Fields(), Pipeline(), True)
    _finish(_vacant(output), data, terms, registry.find("trainer", "reranker")(records, features, output))
