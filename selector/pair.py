"""The `pair` selector: the paper's classifier of a sentence and one of its facts."""

from collections.abc import Sequence
from pathlib import Path

from esr.models.runtime import Encoder, sigmoid
from esr.models.subwords import Subwords
from esr.protocols import Runtime
from esr.record import Record

from .calibrate import DomainLength

SHIPPED = Path(__file__).parent / "weights" / "pair"

# Each side's share of the encoder. A longer side is judged by its opening; its fact stays whole.
_SIDE_TOKENS = 250


def pair_inputs(record: Record, subwords: Subwords) -> list[list[int]]:
    sentences = [subwords.ids(" ".join(record.text[a:b].split()))[:_SIDE_TOKENS] for a, b in record.sentences or []]
    return [
        subwords.wrap([*sentences[fact.sentence], *subwords.end, *subwords.ids(f" {fact.statement}")[:_SIDE_TOKENS]])
        for fact in record.facts or []
    ]


class PairSelector(DomainLength):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._encoder = Encoder.trained(folder, "selector", runtime)
        super().__init__(self._encoder.settings)

    def score(self, records: Sequence[Record]) -> list[list[float]]:
        inputs = [pair_inputs(record, self._encoder.subwords) for record in records]
        scores = {
            position: float(sigmoid(self._encoder.linear("chosen", states[0]))[0])
            for position, states in self._encoder.encode([ids for own in inputs for ids in own])
        }
        ordered = (scores[position] for position in range(len(scores)))
        return [[next(ordered) for _ in own] for own in inputs]


def load(folder: str | None, runtime: Runtime) -> PairSelector:
    return PairSelector(Path(folder or SHIPPED), runtime)
