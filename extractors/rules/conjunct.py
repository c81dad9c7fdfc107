"""The `conjunct` extractor: the members of coordinations, and what nouns say without a verb."""

from collections.abc import Iterator
from dataclasses import replace

from esr.tree import Tree

from .anatomy import Clause
from .base import RuleExtractor
from .clause import whole_clause
from .coordination import is_distributive
from .nouns import noun_relations
from .parts import Triple
from .phrases import Words, conjuncts, is_clause, member, nominal, phrase, preposition


class ConjunctExtractor(RuleExtractor):
    name = "conjunct"

    def triples(self, tree: Tree, clauses: list[Clause]) -> Iterator[Triple]:
        yield from noun_relations(tree, clauses)
        for clause in clauses:
            whole = whole_clause(tree, clause)
            if any(tree[p].lower == "respectively" for p in whole.object | whole.relation):
                yield from _paired(tree, clause, whole)
            else:
                yield from _members(tree, clause, whole)


def _others(tree: Tree, head: int, chosen: int) -> Words:
    """The words of a coordination that are not the chosen member's."""
    others = nominal(tree, head) - member(tree, head, chosen)
    if chosen != head and preposition(tree, chosen):
        return (others | preposition(tree, head)) - preposition(tree, chosen)
    return others


def _without(whole: Triple, construction: str, words: Words) -> Triple:
    return replace(
        whole,
        construction=construction,
        subject=whole.subject - words,
        relation=whole.relation - words,
        object=whole.object - words,
    )


def _members(tree: Tree, clause: Clause, whole: Triple) -> Iterator[Triple]:
    heads = [clause.subject_head, *clause.arguments, clause.verbs[-1] if clause.predicate else None]
    for head in heads:
        if (
            head is not None
            and (head in clause.predicate or not is_clause(tree, head))
            and is_distributive(tree, clause, head)
        ):
            for chosen in conjuncts(tree, head):
                yield _without(whole, "member", _others(tree, head, chosen))


def _paired(tree: Tree, clause: Clause, whole: Triple) -> Iterator[Triple]:
    """ "A and B won gold and silver respectively": the i-th member of one list goes with the other's i-th."""
    words = whole.subject | whole.relation | whole.object
    lists = [p for p in sorted(words) if tree.children(p, "conj")]
    if len(lists) != 2 or len({len(tree.children(head, "conj")) for head in lists}) != 1:
        return
    marker = {p for p in words if tree[p].lower == "respectively"}
    for pair in zip(*([head, *tree.children(head, "conj")] for head in lists)):
        triple = _without(whole, "paired", marker)
        for head, chosen in zip(lists, pair):
            if head not in clause.relation:
                triple = _without(triple, "paired", _others(tree, head, chosen))
            elif chosen == head:
                triple.object -= tree.subtree(*tree.children(head, "conj"))
            else:  # "rose 8 percent and fell 15 percent"
                triple.relation = (triple.relation & {*tree.children(head, "aux")}) | {chosen}
                triple.object = phrase(tree, *tree.children(chosen, "obj", "obl", "xcomp", "advmod")) - marker
        yield triple
