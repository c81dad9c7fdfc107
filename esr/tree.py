"""A parsed sentence, as parsers give it to extractors."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from esr.record import Span
from esr.text import segment
from esr.text.boilerplate import boilerplate


@dataclass(slots=True)
class Token:
    """A word with its Universal Dependencies analysis.

    `start` and `end` count code points into the whole text. `head` is a position in the sentence, or -1 for
    the root. `tag` is the Penn Treebank tag, and `sureness` the parser's probability for the attachment.
    """

    text: str
    start: int
    end: int
    upos: str
    tag: str
    head: int
    deprel: str
    sureness: float = 1.0
    lower: str = field(init=False)

    def __post_init__(self) -> None:
        self.lower = self.text.lower().replace("’", "'")


@dataclass
class Tree:
    """The tokens of one sentence."""

    tokens: list[Token]
    # What extractors have worked out about the tree and may share, by a name of their choice.
    notes: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def _children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.tokens]
        for position, token in enumerate(self.tokens):
            if token.head >= 0:
                children[token.head].append(position)
        return children

    @cached_property
    def _relations(self) -> list[str]:
        return [token.deprel.partition(":")[0] for token in self.tokens]

    @cached_property
    def _labels_below(self) -> list[set[str]]:
        """Most questions about a token's dependents have no answer, which these sets tell at once."""
        return [
            {label for c in below for label in (self._relations[c], self.tokens[c].deprel)} for below in self._children
        ]

    @property
    def roots(self) -> list[int]:
        return [position for position, token in enumerate(self.tokens) if token.head < 0]

    def __getitem__(self, position: int) -> Token:
        return self.tokens[position]

    def __len__(self) -> int:
        return len(self.tokens)

    def relation(self, position: int) -> str:
        """A token's relation to its head without the subtype: `nsubj` for `nsubj:pass`."""
        return self._relations[position]

    def children(self, position: int, *relations: str) -> list[int]:
        """A token's dependents, left to right. `nsubj` matches `nsubj:pass` too."""
        children = self._children[position]
        if not relations:
            return list(children)
        if self._labels_below[position].isdisjoint(relations):
            return []
        return [c for c in children if self._relations[c] in relations or self.tokens[c].deprel in relations]

    def subtree(self, *positions: int) -> set[int]:
        """The tokens and everything that depends on them."""
        found, waiting = set(), list(positions)
        while waiting:
            if (position := waiting.pop()) not in found:
                found.add(position)
                waiting += self._children[position]
        return found


@dataclass
class Document:
    """A text with its sentences' spans and trees, and what extractors need to know of its layout."""

    text: str
    sentences: list[Span]
    trees: list[Tree]

    @cached_property
    def speakers(self) -> list[Span | None]:
        return segment.speakers(self.text, self.sentences)

    @cached_property
    def bodies(self) -> list[Span]:
        return segment.bodies(self.text, self.sentences)

    @cached_property
    def content(self) -> list[int]:
        """The numbers of the sentences that are not boilerplate."""
        return sorted({*range(len(self.sentences))} - boilerplate(self.text, self.sentences))

    @cached_property
    def _quotations(self) -> list[Span]:
        return segment.quotations(self.text)

    def quotation_at(self, offset: int) -> Span | None:
        """The quotation, marks included, that holds an offset."""
        index = bisect_right(self._quotations, offset, key=lambda span: span[0]) - 1
        return self._quotations[index] if index >= 0 and offset < self._quotations[index][1] else None
