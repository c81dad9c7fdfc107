"""Facts as the rewriter's input, the same in training and inference."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from esr.models.subwords import Subwords
from esr.record import Record, Span
from esr.text.draft import Draft
from esr.text.segment import DATELINE
from esr.text.spans import offsets, runs
from esr.text.terms import count_words, is_shouted, unwrap

Length: TypeAlias = Literal["", "short", "medium", "full"]

MAX_FACT_TOKENS = 200
# The sentence is only context. Of a longer one the model sees the stretch around the facts.
_CONTEXT_CHARACTERS = 450


def length_of(draft: str, sentence: str) -> Length:
    """How much of a draft a sentence keeps. Given as a hint, it tells the model how long to be."""
    share = count_words(sentence) / max(1, count_words(draft))
    return "short" if share < 0.65 else "medium" if share < 0.9 else "full"


def in_context(record: Record, draft: Draft, hidden: Iterable[Span], length: Length, subwords: Subwords) -> list[int]:
    """The draft, then its source sentence with the `hidden` words masked."""
    start, end = record.sentence_span(draft.sentence)
    if dateline := DATELINE.match(record.text, start, end):
        start = dateline.end()
    own = offsets(span for fact in draft.facts for part in fact.parts for span in part.own_spans)
    shown = _around(record.text, start, end, min((o for o in own if start <= o < end), default=start))
    masked = offsets(span for span in hidden if span[0] < end and span[1] > start) - own
    masked |= {o + 1 for o in masked if o + 2 in masked}
    calm = str.capitalize if is_shouted(draft.text) else str
    ids = subwords.ids(f"{record.settings.style}{length and ' '}{length}: {calm(draft.text)}") + subwords.end
    for a, b in runs(set(shown) - masked):
        ids += subwords.mask if a - 1 in masked else []
        ids += subwords.ids(" " + calm(unwrap(record.text[a:b])))
    return subwords.wrap(ids + (subwords.mask if shown[-1] in masked else []))


def _around(text: str, start: int, end: int, first: int) -> range:
    if end - start <= _CONTEXT_CHARACTERS:
        return range(start, end)
    start = max(start, text.rfind(" ", start, min(first, end - _CONTEXT_CHARACTERS)))
    return range(start, min(end, start + _CONTEXT_CHARACTERS))


def facts_only(record: Record, draft: Draft, subwords: Subwords) -> list[int]:
    """The paper's input: the triples in a row. Each qualifier follows once."""
    triples = [" ; ".join(part.text for part in fact.triple) for fact in draft.facts]
    qualifiers = dict.fromkeys(f"({q.text})" for fact in draft.facts for q in fact.qualifiers)
    return subwords.wrap(subwords.ids(f"{record.settings.style}: {' '.join([' | '.join(triples), *qualifiers])}"))


def filled(ids: Sequence[int], multiple: int) -> list[int]:
    """`ids` with the closing token repeated up to a round length, so that more inputs can share a batch."""
    return [*ids, *[ids[-1]] * (-len(ids) % multiple)]
