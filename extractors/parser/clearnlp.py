"""From ClearNLP's dependencies to Universal Dependencies, in which content words are the heads."""

from esr.text.lexicon import BE
from esr.tree import Token

_LABELS = {
    "ROOT": "root", "dobj": "obj", "dative": "iobj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass",
    "auxpass": "aux:pass", "neg": "advmod", "poss": "nmod:poss", "relcl": "acl:relcl", "prt": "compound:prt",
    "npadvmod": "obl:unmarked", "attr": "xcomp", "acomp": "xcomp", "oprd": "xcomp", "preconj": "cc:preconj",
    "predet": "det:predet", "quantmod": "advmod", "intj": "discourse", "meta": "dep", "nmod": "compound",
    "prep": "obl", "agent": "obl", "pobj": "obj", "pcomp": "ccomp",
}  # fmt: skip
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM")


def to_universal(tokens: list[Token]) -> list[Token]:
    """Rewrite the tokens' heads and relations in place."""
    for step in (_flatten_coordination, _demote_prepositions, _demote_copulas, _head_names_first):
        step(tokens)
    for token in tokens:
        token.deprel = "mark" if (token.deprel, token.tag) == ("aux", "TO") else _LABELS.get(token.deprel, token.deprel)
    return tokens


def _children(tokens: list[Token], head: int, *labels: str) -> list[int]:
    return [i for i, token in enumerate(tokens) if token.head == head and (not labels or token.deprel in labels)]


def _promote(tokens: list[Token], old: int, new: int, label: str) -> None:
    """`new` takes the place and the dependents of its head `old`, which becomes its dependent."""
    for child in _children(tokens, old):
        tokens[child].head = new
    tokens[new].head, tokens[new].deprel = tokens[old].head, tokens[old].deprel
    tokens[old].head, tokens[old].deprel = new, label


def _flatten_coordination(tokens: list[Token]) -> None:
    for position, token in enumerate(tokens):
        if token.deprel == "cc":
            token.head = next((c for c in _children(tokens, token.head, "conj") if c > position), token.head)
    for token in tokens:
        while token.deprel == "conj" and tokens[token.head].deprel == "conj":
            token.head = tokens[token.head].head


def _demote_prepositions(tokens: list[Token]) -> None:
    for position in reversed(range(len(tokens))):
        token = tokens[position]
        if not (
            objects := _children(tokens, position, "pobj", "pcomp")
            or (token.deprel == "prep" and _children(tokens, position, "prep"))
        ):
            continue
        clausal = tokens[objects[0]].upos in ("VERB", "AUX")
        if token.deprel in ("prep", "agent", "dative", "pcomp") and token.head >= 0:
            on_noun = tokens[token.head].upos in _NOMINAL
            token.deprel = ("acl" if on_noun else "advcl") if clausal else "nmod:prep" if on_noun else "prep"
        _promote(tokens, position, objects[0], "mark" if clausal else "case")


def _demote_copulas(tokens: list[Token]) -> None:
    for position, token in enumerate(tokens):
        if token.lower not in BE or token.deprel in ("aux", "auxpass", "case"):
            continue
        predicates = _children(tokens, position, "attr", "acomp")
        if _children(tokens, position, "expl"):
            for predicate in predicates:
                tokens[predicate].deprel = "nsubj"
        elif predicates := predicates or [c for c in _children(tokens, position, "prep") if c > position]:
            _promote(tokens, position, predicates[0], "cop")


def _head_names_first(tokens: list[Token]) -> None:
    """Two capitalized words with no article are read as a person's name, whose head is its first word."""
    for position, token in enumerate(tokens[1:], 1):
        first = tokens[position - 1]
        is_name = first.upos == token.upos == "PROPN" and (first.head, first.deprel) == (position, "compound")
        if (
            is_name
            and token.deprel != "compound"
            and not _children(tokens, position, "det")
            and not token.lower.endswith(".")
        ):
            _promote(tokens, position, position - 1, "flat")
