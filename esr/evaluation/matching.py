"""Pairing a system's summaries with their references, by id."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from esr.errors import InputError
from esr.evaluation.metrics import Item
from esr.formats.columns import SAMPLE_ROWS, matching, text_column
from esr.hub_data import hub_rows, is_hub_name
from esr.progress import log
from esr.reading import Fields, Source, references, to_record
from esr.record import Record

_SHOWN_IDS = 3


class Reference(NamedTuple):
    summaries: list[str]
    text: str | None


def _rows(name: str) -> Iterator[dict[str, Any]]:
    return hub_rows(name, "test") if is_hub_name(name) else Source(Path(name), Fields()).rows()


def _by_id(rows: Iterable[dict[str, Any]], name: str) -> dict[str, dict[str, Any]]:
    """Ids are compared as text, since a table has no types. A row without one has its position, as in esr's output."""
    found: dict[str, dict[str, Any]] = {}
    for position, row in enumerate(rows):
        given = row.get(matching("id", row) or "id")
        if (id := str(position if given in (None, "") else given)) in found:
            raise InputError(f"{name} has the id {id!r} twice, so its rows cannot be matched.")
        found[id] = row
    if not found:
        raise InputError(f"{name} has no rows.")
    return found


def _is_record(row: Mapping[str, Any]) -> bool:
    return "format" in row and "settings" in row


def _listed(ids: Collection[str]) -> str:
    return f"{len(ids):,} ({', '.join(sorted(ids)[:_SHOWN_IDS])}{', ...' * (len(ids) > _SHOWN_IDS)})"


def read_references(name: str, fields: Fields, only_kept: bool = False) -> dict[str, Reference]:
    """Each id's references and source. With `only_kept`, they must be those that esr kept in its output's `meta`."""
    rows, found = _by_id(_rows(name), name), {}
    column = text_column(list(rows.values())[:SAMPLE_ROWS], fields.text, [fields.reference, fields.summary])
    if column is None and fields.text != Fields.text:
        raise InputError(f"{name} has no field {fields.text!r}. Check --text-field.")
    for id, row in rows.items():
        if only_kept and not _is_record(row):
            raise InputError(f"{name} was not written by esr, so it holds no references. Pass --references.")
        cells = row.get("meta", {}) if _is_record(row) else row
        named = {"reference": cells.get(matching(fields.reference, cells) or "")} if fields.reference else cells
        if not (summaries := references(Record.new("", id, named))):
            raise InputError(
                f"{name}: row {id} has no reference in the field {fields.reference or 'summary'!r}. "
                f"It has: {', '.join(cells) or 'nothing else'}. Pass --references or --reference-field."
            )
        text = row.get(column or "")
        found[id] = Reference(summaries, text if isinstance(text, str) else None)
    return found


def read_items(name: str, wanted: Mapping[str, Reference], field: str = "summary") -> list[Item]:
    """The system's summaries in the references' order. Any id that only one side has is an error."""
    rows = _by_id(_rows(name), name)
    lacking = {
        "references without a summary": wanted.keys() - rows,
        "summaries without a reference": rows.keys() - wanted,
    }
    if faults := [f"{what}: {_listed(ids)}" for what, ids in lacking.items() if ids]:
        raise InputError(f"The ids of {name} do not match the references'. There are {'; '.join(faults)}.")
    items = [_item(rows[id], id, reference, field, name) for id, reference in wanted.items()]
    if empty := [id for id, item in zip(wanted, items) if not item.summary.strip()]:
        log.warning("%s has empty or failed summaries, which score 0: %s.", name, _listed(empty))
    return items


def _item(row: dict[str, Any], id: str, reference: Reference, field: str, name: str) -> Item:
    record = to_record(row, id, Fields()) if _is_record(row) else None
    if record and record.error and not row.get("error"):
        raise InputError(f"{name}: row {id}: {record.error}")
    if (column := matching(field, row)) is None and not row.get("error"):
        raise InputError(f"{name}: row {id} has no field {field!r}, only {', '.join(row)}. Pass --summary-field.")
    if not isinstance(summary := row.get(column or field), str | None):
        raise InputError(f"{name}: row {id} must have a string in {field!r}, not {repr(summary)[:40]}.")
    return Item(summary or "", reference.summaries, reference.text or (record.text if record else None), record)
