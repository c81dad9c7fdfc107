"""`esr self-train`: rounds in which a model learns from its own re-ranked candidates.

Every step leaves its result in the output folder, and is skipped if it finds that there. So a run resumes.
"""

import hashlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import msgspec

from esr.errors import InputError, UsageError
from esr.evaluation.metrics import Item, Rouge, mean_scores
from esr.models.folder import MANIFEST, read_manifest
from esr.pipeline import Pipeline
from esr.progress import log, track
from esr.reading import references
from esr.record import Record
from esr.text.rouge import Profile
from esr.text.salience import sentences_of
from esr.text.terms import count_words
from esr.training.options import Training
from esr.training.reranking import SelfTraining

from .paraphrase import paraphrase_pairs, paraphrased
from .text_model import train_on_texts

_SAVED_TOGETHER = 64


class Label(msgspec.Struct):
    """What a model made of one text: its first candidate, whether the check passed that, and the re-ranker's pick."""

    first: str = ""
    sound: bool | None = None
    pick: str = ""
    fallback: bool = False


def _label(record: Record) -> Label:
    if record.error or not record.candidates:
        log.warning("Record %s gets no label: %s", record.id, record.error)
        return Label()
    first = record.candidates[0]
    sound = None if record.settings.check == "off" else not first.problems
    return Label(first.text, sound, record.summary or "", bool(record.fallback))


def _labels(path: Path, records: Sequence[Record], pipeline: Pipeline) -> list[Label]:
    """Each record's label. Those that `path` lacks are made, and added to it as they come."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(0)
        whole = b"".join(line for line in file if line.endswith(b"\n"))
        file.truncate(len(whole))
        labels = msgspec.json.Decoder(Label).decode_lines(whole)
        missing = records[len(labels) :]
        for record in track(pipeline.run(missing), f"{path.parent.name}, {path.stem}", len(missing)):
            labels.append(_label(record))
            file.write(msgspec.json.encode(labels[-1]) + b"\n")
            file.flush()
    return labels


def _figures(records: Sequence[Record], labels: Sequence[Label]) -> dict[str, float]:
    figures = {}
    for name, texts in (("first", [own.first for own in labels]), ("re-ranked", [own.pick for own in labels])):
        if items := [Item(text, wanted) for text, wanted in zip(texts, map(references, records)) if wanted]:
            means = mean_scores(items, Rouge(split=True))
            figures[f"{name}: mean ROUGE"] = fmean(means[kind] for kind in ("rouge1", "rouge2", "rougeLsum"))
        copied = (Profile(text).rouge2(Profile(record.text)).precision for text, record in zip(texts, records))
        figures |= {
            f"{name}: words": fmean(map(count_words, texts)),
            f"{name}: novel bigrams, %": 100 - 100 * fmean(copied),
        }
    if checked := [own.sound for own in labels if own.sound is not None]:
        figures["first: passes the check, %"] = 100 * fmean(checked)
    return figures | {"re-ranked: fallback, %": 100 * fmean(own.fallback for own in labels)}


def _claim(output: Path, run: object) -> None:
    """Refuse to go on with the steps of a run that had other data or settings."""
    digest, path = hashlib.sha256(repr(run).encode()).hexdigest(), output / "run.sha256"
    if path.exists() and path.read_text() != digest:
        raise UsageError(f"Cannot resume {output}: it was started with other data or settings. Choose another folder.")
    output.mkdir(parents=True, exist_ok=True)
    path.write_text(digest)


def _trained(pairs: Callable[[], list[tuple[str, str]]], options: Training) -> Path:
    if not (options.output / MANIFEST).exists():
        train_on_texts(pairs(), [], options)
    return options.output


def _lessons(
    records: Sequence[Record], labels: Sequence[Label], plan: SelfTraining, options: Training
) -> list[tuple[str, str]]:
    """The (text, label) pairs of a round. The paraphraser is trained once, on blocks as long as the first labels."""
    if not (pairs := [(record.text, label.pick) for record, label in zip(records, labels) if label.pick]):
        raise InputError("No text got a label.")
    if not plan.paraphrase:
        return pairs
    size = round(median(len(sentences_of(label)) for _, label in pairs))
    own = replace(options, output=options.output / "paraphraser", base=plan.paraphraser, start_from=None)
    own = replace(own, epochs=3 * own.epochs, batch_tokens=max(1, own.batch_tokens // 4))
    return paraphrased(pairs, plan.paraphrase, _trained(lambda: paraphrase_pairs([t for t, _ in pairs], size), own))


def train(
    records: Sequence[Record],
    held_out: Sequence[Record],
    plan: SelfTraining,
    labelling: Mapping[str, Any],
    options: Training,
) -> dict[str, float]:
    """`labelling` holds options of `Pipeline`. References are only reported on, and only those of `held_out`."""
    start, output = options.start_from, options.output
    if start and read_manifest(start).settings["mode"] != "text":
        raise UsageError(f"{start} rewrites facts. Self-training needs a model that reads texts.")
    texts = [[record.text for record in some] for some in (records, held_out)]
    _claim(output, (texts, replace(plan, rounds=0), labelling, replace(options, output=Path())))
    figures: dict[str, float] = {}
    for number in range(plan.rounds + 1):
        pipeline = Pipeline(
            rewriter=f"text:{start or options.base}", seed=options.seed, batch_size=_SAVED_TOGETHER, **labelling
        )
        if held_out:
            found = _figures(held_out, _labels(output / f"round-{number}/validation.jsonl", held_out, pipeline))
            log.info("Round %d: %s", number, "; ".join(f"{name} {value:.1f}" for name, value in found.items()))
            figures |= {f"round {number}, {name}": value for name, value in found.items()}
        if number < plan.rounds:
            labels = _labels(output / f"round-{number}/labels.jsonl", records, pipeline)
            del pipeline  # Training needs its memory.
            own = replace(options, output=output / f"round-{number + 1}/model", start_from=start)
            start = _trained(partial(_lessons, records, labels, plan, options), own)
    for file in sorted((output / f"round-{plan.rounds}/model").iterdir(), key=lambda file: file.name == MANIFEST):
        shutil.copy(file, output)
    return figures
