"""Several documents as one record."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from esr.agreement import claims_of, link_echoes
from esr.conflicts import find_conflicts
from esr.errors import RecordError
from esr.record import Fact, Part, Record, Source, Span

P = TypeVar("P", bound=Part)

_BETWEEN = "\n\n"


def combine(records: Sequence[Record]) -> Record:
    """One record of all the records' texts, with `documents` saying where each lies.

    A document is named by its record's id. A record with a list of strings as `documents` in its `meta` stands for
    those. A lone record keeps its id and the rest of its `meta`.
    """
    if failed := next((record for record in records if record.error), None):
        raise RecordError(f"Cannot combine {failed.id}: {failed.error}")
    named = [pair for record in records for pair in _documents(record, alone=len(records) == 1) if pair[1].strip()]
    if not named:
        raise RecordError("There is no text to combine.")
    documents, seen, start = [], Counter[str](), 0
    for name, text in named:
        seen[name] += 1
        documents.append(Source(name if seen[name] == 1 else f"{name} ({seen[name]})", (start, start + len(text))))
        start += len(text) + len(_BETWEEN)
    combined = Record.new(_BETWEEN.join(text for _, text in named), "combined")
    combined.settings, combined.documents = records[0].settings, documents
    if len(records) == 1:
        combined.id = records[0].id
        combined.meta = {
            k: v for k, v in records[0].meta.items() if k != "documents" or not documents_of(records[0].meta)
        }
    return combined


def documents_of(row: Mapping[str, Any]) -> list[str]:
    """The texts that a row lists as its `documents`."""
    documents = row.get("documents")
    return documents if isinstance(documents, list) and all(isinstance(text, str) for text in documents) else []


def _documents(record: Record, alone: bool) -> Iterator[tuple[str, str]]:
    if record.documents:
        yield from zip((document.name for document in record.documents), texts_of(record))
    elif listed := documents_of(record.meta):
        yield from ((f"document {n}" if alone else f"{record.id} #{n}", text) for n, text in enumerate(listed, 1))
    else:
        yield str(record.id), record.text


def texts_of(record: Record) -> list[str]:
    """The text of each document."""
    return [record.text[slice(*document.span)] for document in record.documents or []] or [record.text]


def unite(record: Record, extracted: Sequence[tuple[list[Span], list[Fact]]]) -> None:
    """Give a combined record the sentences and facts found in each of its documents, and compare them."""
    record.sentences, record.facts = [], []
    for document, (sentences, facts) in zip(record.documents or [], extracted, strict=True):
        start = document.span[0]
        for fact in facts:
            subject, relation, object_ = (_moved(part, start) for part in fact.triple)
            record.facts.append(
                replace(
                    fact,
                    id=len(record.facts),
                    sentence=fact.sentence + len(record.sentences),
                    subject=subject,
                    relation=relation,
                    object=object_,
                    qualifiers=[_moved(qualifier, start) for qualifier in fact.qualifiers],
                )
            )
        record.sentences += [(a + start, b + start) for a, b in sentences]
    link_echoes(claims := claims_of(record))
    record.conflicts = find_conflicts(record, claims)


def _moved(part: P, by: int) -> P:
    mention = part.mention and (part.mention[0] + by, part.mention[1] + by)
    return replace(part, spans=[(start + by, end + by) for start, end in part.spans], mention=mention)
