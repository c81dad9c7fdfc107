"""What a stage must offer. Built-in stages and plug-ins implement the same protocols.

Models get many records at once so that they can batch, and must give each the result it would get alone.
To fail one record, raise `RecordError`: the pipeline then runs the others without it.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

from esr.errors import UsageError
from esr.record import Candidate, Fact, Problem, Record, Span
from esr.tree import Document

Device: TypeAlias = Literal["auto", "cpu", "cuda"]

# These models are too small to gain from more.
_MOST_THREADS = 8


@dataclass(frozen=True)
class Runtime:
    """Where models run. With `threads` at 0 they get the cores that the process may use.

    A generator keeps the outputs of its last `remember` inputs, which pays where a user edits one text.
    """

    device: Device = "auto"
    threads: int = 0
    remember: int = 0

    def __post_init__(self) -> None:
        if self.device not in ("auto", "cpu", "cuda"):
            raise UsageError(f"The device is auto, cpu or cuda, not {self.device!r}.")
        if self.threads < 0:
            raise UsageError(f"The number of threads cannot be {self.threads}.")

    @property
    def cpu_threads(self) -> int:
        """joblib counts a container's CPU quota, which the inference library would overrun."""
        from joblib import cpu_count

        given = self.threads or int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or 0)
        return given or min(_MOST_THREADS, int(cpu_count()))


class Plain:
    """The base of a stage that has no use for its entry point's argument and runtime."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        pass


class Parser(Protocol):
    """Split texts into sentences, and give each a Universal Dependencies tree."""

    def parse(self, texts: Sequence[str]) -> list[Document]: ...


class Extractor(Protocol):
    """Find the facts of a parsed text. The pipeline numbers them."""

    def extract(self, document: Document) -> Iterable[Fact]: ...


class Refiner(Protocol):
    """Improve the facts of all extractors together, as merging and pronoun resolution do."""

    def refine(self, document: Document, facts: list[Fact]) -> list[Fact]: ...


class Selector(Protocol):
    """Score each fact of each record, from 0 to 1, for how much the summary needs it.

    A selector may also have `length(record) -> Length | None`, which the record keeps for the chooser.
    """

    def score(self, records: Sequence[Record]) -> list[list[float]]: ...


class Chooser(Protocol):
    """Choose the ids of scored facts under the record's budget, pins and drops."""

    def choose(self, record: Record) -> set[int]: ...


class Rewriter(Protocol):
    """Write candidate summaries of each record's selected facts, best first. One call's records decode alike.

    One that reads the text itself has `needs_facts(record) -> bool`, and gives candidates without evidence.
    """

    def rewrite(self, records: Sequence[Record]) -> list[list[Candidate]]: ...


class Claim(NamedTuple):
    """A sentence to check against a record, with the ids of the facts it was written from if known."""

    record: Record
    sentence: str
    facts: Sequence[int] = ()


class Verdict(NamedTuple):
    """How well a claim is supported, by which facts, and its problems. Their spans point into the claim."""

    support: float
    facts: list[int]
    problems: list[Problem]


class Checker(Protocol):
    """Tell whether the source supports each claim. With `align(claims)` it can find their facts alone."""

    def check(self, claims: Sequence[Claim]) -> list[Verdict]: ...


class Reranker(Protocol):
    """Score each of a record's candidates, and name the features behind each score.

    With `needs_support` true it gets each candidate's `support` even when the check is off. With
    `compose(record) -> list[Candidate]` it can add candidates made of the checked ones' sentences.
    """

    def score(self, record: Record) -> list[tuple[float, dict[str, float]]]: ...


class Feature(Protocol):
    """One value for each of a record's candidates, higher for a better one, from this record alone.

    One with a model names it in `argument`. That is saved with the weights, and training caches its values.
    """

    def values(self, record: Record) -> Sequence[float]: ...


class FactFinder(Protocol):
    """The whole extract stage, as the check is handed it."""

    parser: Parser

    def __call__(self, texts: Sequence[str]) -> list[tuple[list[Span], list[Fact]]]: ...
