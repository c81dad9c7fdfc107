"""What the rule-based extractors share: from a sentence's triples to facts."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from esr.protocols import Runtime
from esr.record import Fact
from esr.tree import Document, Tree

from ..confidence import Confidence, Features, describe
from .anatomy import Clause
from .clauses import find_clauses
from .closing import apply, closing_frame
from .parts import Triple, ordered_spans, part, qualifier, spans_of
from .voices import voices


def most_facts(tokens: int) -> int:
    """One extractor's limit for a sentence. It grows, as a transcript without full stops is one sentence."""
    return max(40, tokens // 8)


class RuleExtractor(ABC):
    """An extractor made of rules. Its argument is a folder from `esr train-confidence`."""

    name: str

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        self._confidence = Confidence.load(Path(argument) if argument else None)

    @abstractmethod
    def triples(self, tree: Tree, clauses: list[Clause]) -> Iterator[Triple]: ...

    def extract(self, document: Document) -> Iterator[Fact]:
        for fact, features in self.described(document):
            fact.confidence = self._confidence(features)
            yield fact

    def described(self, document: Document) -> Iterator[tuple[Fact, Features]]:
        """The facts, each with the features that its confidence is computed from."""
        text = document.text
        for number, tree in enumerate(document.trees):
            if _is_question(tree):
                continue  # It asserts nothing. The pipeline keeps it whole, question mark and all.
            closing = closing_frame(tree)
            for triple in islice(self.triples(tree, find_clauses(tree)), most_facts(len(tree))):
                if closing and not apply(closing, triple):
                    continue
                frames = [qualifier(text, kind, spans_of(tree, words)) for kind, words in triple.frames]
                attributed = any(frame.kind == "attribution" for frame in frames)
                spoken = voices(document, number, tree[triple.head].start, attributed)
                fact = Fact(
                    id=0,
                    sentence=number,
                    subject=part(text, spans_of(tree, triple.subject)),
                    relation=part(text, ordered_spans(tree, triple.relation, triple.moved), triple.supplied),
                    object=part(text, ordered_spans(tree, triple.object, triple.moved)),
                    qualifiers=spoken + [f for f in frames if f.text],
                    extractors=[self.name],
                    confidence=0.0,
                )
                if fact.relation.text and (fact.subject.text or fact.object.text):
                    yield fact, describe(self.name, tree, triple)


def _is_question(tree: Tree) -> bool:
    ending = [token.text for token in tree.tokens[-2:] if not token.text.isalnum()]
    return any("?" in mark for mark in ending) and not any(
        tree.children(root, "ccomp") and tree.children(root, "nsubj") and tree[root].tag == "VBD" for root in tree.roots
    )
