"""The built-in parser: a biaffine head on an adapted encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from esr.models.runtime import Array, Encoder
from esr.protocols import Runtime
from esr.text.segment import bodies, split_sentences, split_tokens
from esr.tree import Document, Token, Tree

from .arborescence import best_tree
from .encoding import MAX_WORDS, WordEncoder

SHIPPED = Path(__file__).parent.parent / "weights" / "parser"


class BiaffineParser:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._encoder = Encoder.trained(folder, "parser", runtime)
        self._encode_words = WordEncoder(self._encoder.subwords)
        self._deprels: list[str] = self._encoder.settings["deprels"]
        self._tags = [tag.split(" ") for tag in self._encoder.settings["tags"]]

    def parse(self, texts: Sequence[str]) -> list[Document]:
        documents = []
        for text in texts:
            sentences = split_sentences(text)
            spans = (split_tokens(text, body) for body in bodies(text, sentences))
            trees = [Tree([Token(text[a:b], a, b, "X", "", -1, "root") for a, b in body]) for body in spans]
            documents.append(Document(text, sentences, trees))
        self.annotate([tree.tokens for document in documents for tree in document.trees])
        return documents

    def annotate(self, sentences: Sequence[list[Token]]) -> None:
        """Fill in the tokens' tags, heads and relations."""
        pieces = [(tokens[a:b], a) for tokens in sentences for a, b in _pieces(tokens)]
        encoded = [self._encode_words([token.text for token in tokens]) for tokens, _ in pieces]
        for position, states in self._encoder.encode([ids for ids, _ in encoded]):
            self._decode(*pieces[position], states[encoded[position][1]])

    def _decode(self, tokens: list[Token], offset: int, states: Array) -> None:
        linear, words = self._encoder.linear, states[1:]

        def hidden(name: str, values: Array) -> Array:
            return np.maximum(linear(name, values), 0)

        arc_heads = hidden("arc_head", states)
        arcs = linear("arc", hidden("arc_child", words)) @ arc_heads.T / arc_heads.shape[1] ** 0.5
        arcs -= np.logaddexp.reduce(arcs, axis=1, keepdims=True)
        heads = best_tree(arcs)
        child, governor = hidden("label_child", words), hidden("label_head", states[heads])
        labels = linear("label", np.hstack([child, governor, child * governor]))
        if "root" in self._deprels:
            labels[:, self._deprels.index("root")] = np.where(np.array(heads) == 0, np.inf, -np.inf)
        sureness = np.exp(arcs[np.arange(len(tokens)), heads]).tolist()
        analyses = zip(tokens, heads, labels.argmax(1), linear("tag", words).argmax(1), sureness)
        for token, head, label, tag, sure in analyses:
            token.head = offset + head - 1 if head else -1
            token.deprel, token.sureness = self._deprels[label], sure
            token.upos, token.tag = self._tags[tag]


def _pieces(tokens: list[Token]) -> list[tuple[int, int]]:
    """A sentence too long for the encoder is parsed in pieces, cut after punctuation. Each has a root."""
    pieces, start = [], 0
    while len(tokens) - start > MAX_WORDS:
        ends = range(start + MAX_WORDS, start + MAX_WORDS // 2, -1)
        end = next((e for mark in ";," for e in ends if tokens[e - 1].text == mark), ends[0])
        pieces.append((start, end))
        start = end
    return [*pieces, (start, len(tokens))] if tokens else []


def load(folder: str | None, runtime: Runtime) -> BiaffineParser:
    return BiaffineParser(Path(folder or SHIPPED), runtime)


def attachment_scores(parser: BiaffineParser, gold: Sequence[Tree]) -> dict[str, float]:
    """UAS and LAS with gold tokens, as the CoNLL 2018 task counts them: with punctuation, without subtypes."""
    parsed = [Tree([Token(token.text, 0, 0, "X", "", -1, "root") for token in tree.tokens]) for tree in gold]
    parser.annotate([tree.tokens for tree in parsed])
    marks = [
        (ours[i].head == theirs[i].head, ours.relation(i) == theirs.relation(i))
        for ours, theirs in zip(parsed, gold)
        for i in range(len(theirs))
    ]
    return {
        "UAS": 100 * sum(attached for attached, _ in marks) / len(marks),
        "LAS": 100 * sum(map(all, marks)) / len(marks),
    }
