"""`train-reranker` and `self-train`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from esr import registry
from esr.cli import options as o
from esr.cli.train_command import FIELDS, Figures, Run, train_command, tuning
from esr.pipeline import Pipeline
from esr.progress import track
from esr.protocols import Runtime
from esr.training.reranking import Fitting, SelfTraining, Target, Task

app = Typer()


@train_command(app, FIELDS)
def train_reranker(
    run: Run,
    features: Annotated[
        list[str] | None,
        Option("--feature", help="NAME, NAME:MODEL, or the set fast (default), full or paper. Repeatable."),
    ] = None,
    target: Annotated[
        Target | None, Option(help="Default: references if there are any, else lead-3, or pool for abstractive pools.")
    ] = None,
    target_words: Annotated[
        float | None, Option(min=1, help="The length feature's ideal. Default: the median.")
    ] = None,
    task: Annotated[Task | None, Option(help="Fit this task's weights, whatever kind the pools are.")] = None,
    start_from: Annotated[Path | None, Option(help="Keep the other tasks of this folder, or of fast or full.")] = None,
    seed: Annotated[int, Option(help="The seed of random-3.")] = 0,
    device: o.DeviceOption = "auto",
) -> Figures:
    """Fit the re-ranker's weights to records that have candidates, with or without reference summaries."""
    run.given |= {"validation": None, "hold_out": 0, "seed": seed}
    records, _ = run.records(None, paired=False)
    del run.figures["validation texts"]
    if {"support", "full"} & set(features or []):
        checking = Pipeline(check="flag", reranker="first", device=device)
        unchecked = {n: r for n, r in enumerate(records) if any(c.support is None for c in r.candidates or [])}
        for number, record in zip(unchecked, track(checking.run(unchecked.values(), "rerank"), "Checking")):
            record.settings.check = records[number].settings.check
            records[number] = record
    options = Fitting(features, target, target_words, task, start_from, seed)
    figures: Figures = registry.find("trainer", "reranker")(records, options, run.output, Runtime(device))
    return figures


@train_command(app, {**FIELDS, **tuning(epochs=1, rate=2e-4, batch_tokens=4000)})
def self_train(
    run: Run,
    rounds: Annotated[int, Option(min=1, help="Rounds of re-ranking and fine-tuning.")] = 2,
    paraphrase: Annotated[
        float, Option(min=0, max=1, help="The share of the labels to paraphrase, the most extractive first.")
    ] = 0.25,
    paraphraser: Annotated[str, Option(help="The model that the paraphraser is trained from.")] = "facebook/bart-base",
    reranker: o.Reranker = None,
    check: o.Check = None,
    words: o.Words = None,
    candidates: o.Candidates = None,
    decoding: o.DecodingOption = None,
) -> Figures:
    """Teach a summarizer (--base, by default bart-large-cnn) its own best candidates. No references are needed."""
    training = run.training("rewriter", "bart", base="facebook/bart-large-cnn")
    labelling = {"reranker": reranker, "check": check, "words": words, "candidates": candidates, "decoding": decoding}
    records, held_out = run.records(Pipeline(), paired=False)
    train = registry.find("trainer", "self")
    figures: Figures = train(records, held_out, SelfTraining(rounds, paraphrase, paraphraser), labelling, training)
    return figures
