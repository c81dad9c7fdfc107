"""CoNLL-U files, as training data and as a parser."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from esr.errors import InputError, RecordError, UsageError
from esr.files import read_text
from esr.protocols import Runtime
from esr.tree import Document, Token, Tree

from ..matching import SentenceIndex


def read_treebank(path: Path) -> list[Tree]:
    """The file's trees. Their tokens have no offsets yet."""
    try:
        sentences = conllu.parse(read_text(path))
    except ParseException as error:
        raise InputError(f"{path} is not CoNLL-U: {error}") from error
    trees = []
    for number, sentence in enumerate(sentences, 1):
        words = [word for word in sentence if isinstance(word["id"], int)]
        if any(word.get("head") is None or not 0 <= word["head"] <= len(words) for word in words):
            raise InputError(f"{path}: sentence {number} has a word without a valid head.")
        tokens = [Token(w["form"], 0, 0, w["upos"], w["xpos"] or "", w["head"] - 1, w["deprel"]) for w in words]
        trees += [Tree(tokens)] if tokens else []
    return trees


class ConlluParser:
    """Trees that another parser has made. Its argument is the CoNLL-U file; a text must consist of its sentences."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        if not argument:
            raise UsageError("Name the file of trees: --parser conllu:FILE.")
        self._path = Path(argument)
        trees = read_treebank(self._path)
        self._index = SentenceIndex(("".join(token.text for token in tree.tokens), tree) for tree in trees)

    def parse(self, texts: Sequence[str]) -> list[Document]:
        return [self._document(text) for text in texts]

    def _document(self, text: str) -> Document:
        trees, covered = [], 0
        for places, tree in self._index.find(text):
            if text[covered : places[0]].strip():
                break
            tokens, used = [], 0
            for token in tree.tokens:
                own = places[used : (used := used + SentenceIndex.size(token.text))] or [places[max(0, used - 1)]]
                tokens.append(replace(token, text=text[own[0] : own[-1] + 1], start=own[0], end=own[-1] + 1))
            trees.append(Tree(tokens))
            covered = places[-1] + 1
        if rest := text[covered:].strip():
            raise RecordError(f"{self._path} has no tree for the sentence that starts {rest[:40]!r}.")
        return Document(text, [(tree[0].start, tree[-1].end) for tree in trees], trees)
