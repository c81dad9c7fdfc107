"""Training files as records with facts."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from esr.errors import InputError
from esr.pipeline import Pipeline
from esr.progress import log, track
from esr.reading import Fields, Source, references
from esr.record import Record


def load_records(paths: Sequence[Path], fields: Fields, pipeline: Pipeline, paired: bool) -> list[Record]:
    """The usable records, with facts: their own if they come from `esr extract`. Says how many were dropped."""
    dropped: Counter[str] = Counter()
    usable = []
    for source in [Source(path, fields) for path in paths]:
        for record in source:
            if record.error or (paired and not references(record)):
                dropped[(record.error or "No reference summary. Pass --reference-field.").rpartition(": ")[2]] += 1
            else:
                usable.append(record)
    records = []
    for record in track(pipeline.run(usable, "facts"), "Extracting facts", len(usable)):
        if record.error:
            dropped[record.error] += 1
        else:
            records.append(record)
    reasons = "; ".join(f"{count} with: {reason}" for reason, count in dropped.most_common(3))
    if paths and not records:
        raise InputError(f"No usable record in {', '.join(map(str, paths))}. Dropped {reasons}")
    if dropped:
        log.warning("Dropped %d of %d records. %s", dropped.total(), dropped.total() + len(records), reasons)
    return records
