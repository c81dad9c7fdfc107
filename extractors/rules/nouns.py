"""What a noun phrase says without a verb: appositions, titles, possessives and examples."""

from collections.abc import Iterator

from esr.tree import Tree

from .anatomy import Clause
from .clauses import form_of_be
from .parts import Frame, Triple
from .phrases import (
    conjuncts,
    coordinators,
    is_bracketed,
    is_clause,
    is_negative,
    is_quantified,
    is_set_off,
    member,
    nominal,
    preposition,
    preposition_text,
    title,
)

_NOUNS = ("NOUN", "PROPN")


def noun_relations(tree: Tree, clauses: list[Clause]) -> Iterator[Triple]:
    for position, token in enumerate(tree.tokens):
        if token.head < 0 or token.upos not in _NOUNS or tree[token.head].upos not in _NOUNS:
            continue
        for triple in _relations(tree, token.head, position):
            frames = _enclosing_frames(tree, clauses, position)
            if frames is not None:
                named = triple.construction in ("title", "possessive")  # No speaker is needed to vouch for it.
                triple.frames = [f for f in frames if not named or f.kind != "attribution"]
                yield triple


def _enclosing_frames(tree: Tree, clauses: list[Clause], position: int) -> list[Frame] | None:
    """The frames of the nearest clause around a word, or None inside a condition: it may not be so."""
    by_head = {clause.head: clause for clause in clauses}
    around = position
    while around >= 0 and around not in by_head:
        around = tree[around].head
    frames = by_head[around].frames if around >= 0 else []
    if any(kind == "condition" and position in words for kind, words in frames):
        return None
    return [f for f in frames if f.kind != "condition" and not f.words & tree.subtree(tree[position].head)]


def _relations(tree: Tree, head: int, child: int) -> Iterator[Triple]:
    deprel = tree[child].deprel
    if is_negative(tree, child) or is_quantified(tree, head):
        return
    others = tree.subtree(child, *(c for c in tree.children(head, "conj", "appos", "acl") if c > head))
    labels = tree[min(tree.subtree(child))].text == ":" or tree[min(tree.subtree(child)) - 1].text == ":"
    if deprel == "appos" and not labels and not is_bracketed(tree, child) and not tree.children(child, "cc"):
        first, second = nominal(tree, head) - others, nominal(tree, child)
        if tree[head].upos == tree[child].upos == "PROPN" and not tree.children(child, "det", "nmod", "nmod:poss"):
            if not is_set_off(tree, child):
                yield Triple("title", child, second, set(), first, supplied="is")
        elif tree[child].upos == "PROPN" and tree[head].upos == "NOUN" and not tree.children(child, "det"):
            yield Triple("title", child, second, set(), first, supplied=form_of_be(tree, child))
        else:
            yield Triple("apposition", child, first, set(), second, supplied=form_of_be(tree, head))
    elif child == head - 1 and child in title(tree, head):
        if tree[child].lower.rstrip(".") not in ("mr", "mrs", "ms", "miss"):
            name = {*range(head, max(tree.subtree(*tree.children(head, "flat")) | {head}) + 1)}
            yield Triple("title", child, name, set(), title(tree, head), supplied="is")
    elif deprel == "nmod:poss" and tree[child].upos == "PROPN" and tree[head].upos == "NOUN":
        owner = tree.subtree(child) - {*tree.children(child, "case")}
        has = "has" if form_of_be(tree, child) == "is" else "have"
        yield Triple("possessive", child, owner, set(), nominal(tree, head) - others, supplied=has)
    elif _is_example(tree, head, child):
        includes = "includes" if form_of_be(tree, head) == "is" else "include"
        for chosen in conjuncts(tree, child):
            words = member(tree, child, chosen) - preposition(tree, child)
            yield Triple("example", child, nominal(tree, head) - others, set(), words, supplied=includes)


def _is_example(tree: Tree, head: int, child: int) -> bool:
    introduced = preposition_text(tree, child) in ("including", "such as")
    return introduced and not is_clause(tree, head) and coordinators(tree, child) <= {"and"}
