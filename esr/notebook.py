"""A record's evidence as HTML, for a notebook."""

from html import escape

from esr.record import Fact, Record
from esr.text.draft import offsets, runs


def _marked(record: Record, facts: list[Fact]) -> str:
    """The facts' source sentences, with their words marked."""
    words = offsets(span for fact in facts for part in fact.parts for span in part.own_spans)
    pieces = []
    for start, end in sorted({record.sentence_span(fact.sentence) for fact in facts}):
        for low, high in runs({offset for offset in words if start <= offset < end}):
            pieces.append(f"{escape(record.text[start:low])}<mark>{escape(record.text[low:high])}</mark>")
            start = high
        pieces.append(f"{escape(record.text[start:end])} ")
    return "".join(pieces)


def _items(texts: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>" if texts else ""


def render(record: Record) -> str:
    if record.error or record.summary is None:
        body = _items([record.error] if record.error else [f"{fact.id}: {fact}" for fact in record.facts or []])
    else:
        body = "".join(
            f"<details open><summary><b>{escape(sentence)}</b></summary>"
            f"<blockquote>{_marked(record, facts)}</blockquote>{_items([f'{f.id}: {f}' for f in facts])}</details>"
            for sentence, facts in record.explained()
        ) + _items([f"Problem: {problem.message}" for problem in record.problems or []])
    # The two classes keep a notebook from reading "$5 ... $6" as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
