"""Training data: files or Hugging Face data sets as records, and the part of them that is held out."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from esr.errors import InputError
from esr.hub_data import hub_rows, is_hub_name
from esr.pipeline import Pipeline
from esr.progress import log, track
from esr.reading import Fields, Source, read, references
from esr.record import Record

T = TypeVar("T")

LEAST_ROWS = 8
_MOST_HELD_OUT = 500


def _records(name: str | Path, fields: Fields, split: str) -> Iterator[Record]:
    if is_hub_name(str(name)):
        return read(hub_rows(str(name), split), fields.text, fields.reference)
    return iter(Source(Path(name), fields))


def _fault(record: Record, fields: Fields, paired: bool) -> str | None:
    if record.error:
        return record.error.rpartition(": ")[2]
    if fields.reference and fields.reference in record.meta:  # As `esr extract` kept it.
        record.meta["reference"] = record.meta.pop(fields.reference)
    if paired and not (references(record) and (fields.reference is None or record.meta.get("reference"))):
        others = ", ".join(record.meta) or "none"
        return (
            f"No reference summary in the field {fields.reference or 'summary'!r}. "
            f"Beside the text there is: {others}. Pass --reference-field."
        )
    return None


def _usable(records: Iterable[Record], fields: Fields, paired: bool, dropped: Counter[str]) -> list[Record]:
    """The records that can be learned from. The others are counted in `dropped` by reason."""
    kept = []
    for record in records:
        if fault := _fault(record, fields, paired):
            dropped[fault] += 1
        else:
            kept.append(record)
    return kept


def _reasons(dropped: Counter[str]) -> str:
    common = dropped.most_common(8)
    rest = dropped.total() - sum(count for _, count in common)
    return "; ".join([f"{count} with: {reason}" for reason, count in common] + [f"{rest} otherwise"] * bool(rest))


def read_records(
    names: Sequence[str | Path], fields: Fields, paired: bool, dropped: Counter[str], split: str = "train"
) -> list[Record]:
    """The usable records of each source. One that has none is an error, as its columns are probably misnamed."""
    records = []
    for name, source in [(name, _records(name, fields, split)) for name in names]:
        lost = Counter[str]()
        if not (own := _usable(source, fields, paired, lost)):
            raise InputError(f"No usable record in {name}. Dropped {_reasons(lost) or 'none.'}")
        records += own
        dropped.update(lost)
    return records


def with_facts(records: Sequence[Record], pipeline: Pipeline, dropped: Counter[str]) -> list[Record]:
    """The records with facts: their own if they come from `esr extract`."""
    return _usable(track(pipeline.run(records, "facts"), "Extracting facts", len(records)), Fields(), False, dropped)


def report_dropped(dropped: Counter[str], kept: int) -> None:
    if dropped:
        log.warning("Dropped %d of %d records. %s", dropped.total(), dropped.total() + kept, _reasons(dropped))


def load_records(paths: Sequence[str | Path], fields: Fields, pipeline: Pipeline | None, paired: bool) -> list[Record]:
    """The usable records, with facts if there is a `pipeline`. Says how many were dropped."""
    dropped = Counter[str]()
    records = read_records(paths, fields, paired, dropped)
    records = with_facts(records, pipeline, dropped) if pipeline else records
    report_dropped(dropped, len(records))
    return records


def require_enough(count: int, what: str = "rows") -> None:
    if count < LEAST_ROWS:
        raise InputError(
            f"Too few {what} to train on: {count} usable, and {LEAST_ROWS} is the least. A thousand is a good start."
        )


def hold_out(items: Sequence[T], key: Callable[[T], Hashable], share: float, seed: int) -> tuple[list[T], list[T]]:
    """Training and validation items. Those with the same `key` stay on one side, so that repeats do not leak."""
    keys = list(dict.fromkeys(map(key, items)))
    count = min(_MOST_HELD_OUT, len(keys) - 1, max(1, round(share * len(keys)))) if share else 0
    held = set(random.Random(seed).sample(keys, count))
    return [item for item in items if key(item) not in held], [item for item in items if key(item) in held]
