"""The scores of each summary. A metric gives one value a text, so that systems can be compared text by text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from statistics import fmean
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from esr import registry
from esr.errors import InputError, UsageError
from esr.pipeline import Pipeline
from esr.protocols import Runtime
from esr.record import Record
from esr.text.rouge import Overlap, Profile, ngrams, tokens
from esr.text.segment import split_sentences
from esr.text.terms import count_words

Measure: TypeAlias = Literal["f1", "recall", "precision"]
Several: TypeAlias = Literal["best", "mean"]
Values: TypeAlias = dict[str, list[float]]

ROUGES = {
    "rouge1": Profile.rouge1,
    "rouge2": Profile.rouge2,
    "rougeL": Profile.rouge_l,
    "rougeLsum": Profile.rouge_lsum,
}
NAMES = {
    **{name: f"ROUGE-{name.removeprefix('rouge')}" for name in ROUGES},
    **{f"novel{size}": f"Novel {size}-grams, %" for size in (1, 2, 3)},
    "words": "Words",
    "fallback": "Fallback, %",
    "bertscore": "BERTScore",
    "unsupported": "Unsupported, %",
}


class Item(NamedTuple):
    """A system's summary with its references, and the source and esr's record where they are known."""

    summary: str
    references: Sequence[str]
    text: str | None = None
    record: Record | None = None


class Metric(Protocol):
    """Score each item, and state the settings that the scores depend on."""

    def score(self, items: Sequence[Item]) -> Values: ...

    def signature(self, items: Sequence[Item]) -> str: ...


def _signed(name: str, **settings: object) -> str:
    return "|".join([name, *(f"{key}:{value}" for key, value in settings.items()), f"esr:{version('esr')}"])


def _reference_count(items: Sequence[Item]) -> str:
    least, most = (extreme(len(item.references) for item in items) for extreme in (min, max))
    return str(most) if least == most else f"{least}-{most}"


def _combined(overlaps: Sequence[Overlap], measure: Measure, several: Several) -> float:
    values: list[float] = [getattr(overlap, measure) for overlap in overlaps]
    return 100 * (max(values) if several == "best" else fmean(values))


@dataclass(frozen=True)
class Rouge:
    """Stemmed ROUGE in points. The defaults give rouge-score's values, for which a line is a sentence."""

    measure: Measure = "f1"
    several: Several = "best"
    byte_limit: int | None = None
    split: bool = False

    def __post_init__(self) -> None:
        if self.byte_limit is not None and self.byte_limit < 1:
            raise UsageError(f"The byte limit must be above 0, not {self.byte_limit}.")

    def _profile(self, text: str) -> Profile:
        if self.byte_limit:
            text = text.strip().encode(errors="replace")[: self.byte_limit].decode(errors="ignore")
        if self.split:
            text = "\n".join(line[start:end] for line in text.split("\n") for start, end in split_sentences(line))
        return Profile(text)

    def score(self, items: Sequence[Item]) -> Values:
        values: Values = {name: [] for name in ROUGES}
        for item in items:
            summary, references = self._profile(item.summary), [self._profile(text) for text in item.references]
            for name, kind in ROUGES.items():
                values[name].append(_combined([kind(summary, r) for r in references], self.measure, self.several))
        return values

    def signature(self, items: Sequence[Item]) -> str:
        return _signed(
            "rouge",
            measure=self.measure,
            stem="porter",
            refs=_reference_count(items),
            several=self.several,
            bytes=self.byte_limit or "all",
            sentences="split" if self.split else "lines",
        )


DUC = Rouge("recall", "mean", 75)


class Shape:
    """Length in words; where known, the percent of n-grams that the source lacks and of summaries that fell back."""

    def score(self, items: Sequence[Item]) -> Values:
        values: Values = {"words": [count_words(item.summary) for item in items]}
        if all(item.text is not None for item in items):
            pairs = [(tokens(item.summary), tokens(item.text or "")) for item in items]
            values |= {f"novel{size}": [_novel(*pair, size) for pair in pairs] for size in (1, 2, 3)}
        if any(item.record and item.record.fallback is not None for item in items):
            values["fallback"] = [100.0 * bool(item.record and item.record.fallback) for item in items]
        return values

    def signature(self, items: Sequence[Item]) -> str:
        return _signed("shape", words="whitespace", ngrams="stemmed")


def _novel(summary: list[str], source: list[str], size: int) -> float:
    grams, known = ngrams(summary, size), ngrams(source, size)
    return 100 * sum(count for gram, count in grams.items() if gram not in known) / max(1, grams.total())


@dataclass(frozen=True)
class BertScore:
    """BERTScore F1 in points, without idf or rescaling. `model` is `NAME@LAYER`."""

    model: str | None = None
    several: Several = "best"
    runtime: Runtime = Runtime()  # noqa: RUF009 (it is frozen)

    @cached_property
    def _scorer(self) -> Any:
        return registry.find("feature", "bertscore")(self.model, self.runtime)

    def score(self, items: Sequence[Item]) -> Values:
        overlaps = ([self._scorer.compare([item.summary], r)[0] for r in item.references] for item in items)
        return {"bertscore": [_combined(own, "f1", self.several) for own in overlaps]}

    def signature(self, items: Sequence[Item]) -> str:
        settings = {"measure": "f1", "idf": "no", "rescaled": "no", "refs": _reference_count(items)}
        return _signed("bertscore", model=self._scorer.argument, **settings, several=self.several)


@dataclass(frozen=True)
class Unsupported:
    """The percent of summaries in which `esr check` finds a problem."""

    pipeline: Pipeline

    def score(self, items: Sequence[Item]) -> Values:
        if any(item.text is None for item in items):
            raise InputError("The unsupported rate needs each source text. Name its field with --text-field.")
        checked = self.pipeline.run(({"text": item.text, "summary": item.summary} for item in items), "check")
        return {"unsupported": [100.0 * (not record.faithful) for record in checked]}

    def signature(self, items: Sequence[Item]) -> str:
        return _signed("unsupported", judge="esr-check", unit="summary")


def mean_scores(items: Sequence[Item], *metrics: Metric) -> dict[str, float]:
    """Each score's mean, without intervals. The default metric is ROUGE."""
    return {name: fmean(own) for metric in metrics or [Rouge()] for name, own in metric.score(items).items()}
