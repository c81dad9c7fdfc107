"""From token positions to the parts of a fact."""

from dataclasses import dataclass, field
from typing import NamedTuple

from esr.record import Part, Qualifier, Span
from esr.text.lexicon import word_set
from esr.text.spans import runs
from esr.tree import Tree

from .phrases import Words

_PAIRS = {"(": ")", "[": "]", "-lrb-": "-rrb-", '"': '"', "“": "”", "‘": "’", "``": "''", "`": "'", "'": "'"}
_LOOSE_MARKS = word_set(", ; : . ! ? - -- — – ... … /") | {*_PAIRS, *_PAIRS.values()}


class Frame(NamedTuple):
    """A qualifier in the making."""

    kind: str
    words: Words


@dataclass
class Triple:
    """A fact in the making. `construction` names the rule, and `head` is the token that it started from.

    `moved` words close their part although they stand before the verb. `supplied` words are in no span; `{}` in
    them stands for the relation's own words.
    """

    construction: str
    head: int
    subject: Words
    relation: Words
    object: Words
    frames: list[Frame] = field(default_factory=list)
    supplied: str = "{}"
    moved: Words = field(default_factory=set)


def spans_of(tree: Tree, words: Words) -> list[Span]:
    """The spans of the runs of consecutive words, without punctuation that hangs from their ends."""
    tidied = (_tidy(tree, range(*run)) for run in runs(words))
    return [(tree[run[0]].start, tree[run[-1]].end) for run in tidied if run]


def ordered_spans(tree: Tree, words: Words, moved: Words) -> list[Span]:
    return spans_of(tree, words - moved) + spans_of(tree, words & moved) if moved else spans_of(tree, words)


def _tidy(tree: Tree, run: range) -> range:
    if tree[run[0]].lower not in _LOOSE_MARKS and tree[run[-1]].lower not in _LOOSE_MARKS:
        return run
    marks = [tree[p].lower if tree[p].tag != "POS" else "'s" for p in run]
    first, last = 0, len(run)
    while first < last:
        closer = _PAIRS.get(marks[first])
        openers = {opener for opener, mark in _PAIRS.items() if mark == marks[last - 1]}
        if marks[first] in _LOOSE_MARKS and closer not in marks[first + 1 : last]:
            first += 1
        elif marks[last - 1] in _LOOSE_MARKS and not _closes(openers, marks[first:last]):
            last -= 1
        else:
            break
    return run[first:last]


def _closes(openers: set[str], marks: list[str]) -> bool:
    if marks[-1] in openers:
        return marks.count(marks[-1]) % 2 == 0 or not (openers - {marks[-1]}).isdisjoint(marks)
    return not openers.isdisjoint(marks[:-1])


def part(text: str, spans: list[Span], supplied: str = "{}") -> Part:
    words = " ".join(" ".join(text[start:end] for start, end in spans).split())
    return Part(" ".join(supplied.replace("{}", words).split()), spans)


def qualifier(text: str, kind: str, spans: list[Span]) -> Qualifier:
    return Qualifier(part(text, spans).text, spans, kind=kind)
