"""A parsed sentence, as parsers give it to extractors."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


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

    @property
    def roots(self) -> list[int]:
        return [position for position, token in enumerate(self.tokens) if token.head < 0]

    def __getitem__(self, position: int) -> Token:
        return self.tokens[position]

    def __len__(self) -> int:
        return len(self.tokens)

    def relation(self, position: int) -> str:
        """A token's relation to its head without the subtype: `nsubj` for `nsubj:pass`."""
        return self.tokens[position].deprel.partition(":")[0]

    def children(self, position: int, *relations: str) -> list[int]:
        """A token's dependents, left to right. `nsubj` matches `nsubj:pass` too."""
        children = self._children[position]
        if not relations:
            return list(children)
        return [c for c in children if self.tokens[c].deprel in relations or self.relation(c) in relations]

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
    """A text with its sentences' spans and trees."""

    text: str
    sentences: list[tuple[int, int]]
    trees: list[Tree]
