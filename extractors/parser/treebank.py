"""CoNLL-U files, as training data and as a parser."""

from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from esr.errors import InputError
from esr.files import read_text
from esr.tree import Token, Tree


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
