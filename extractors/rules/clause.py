"""The `clause` extractor: one fact for each clause, with all its arguments."""

from collections.abc import Iterator

from esr.tree import Tree

from .anatomy import Clause
from .base import RuleExtractor
from .parts import Triple
from .phrases import Words, is_clause, phrase, preposition


class ClauseExtractor(RuleExtractor):
    name = "clause"

    def triples(self, tree: Tree, clauses: list[Clause]) -> Iterator[Triple]:
        return (whole_clause(tree, clause) for clause in clauses)


def whole_clause(tree: Tree, clause: Clause) -> Triple:
    relation, start = set(clause.relation), min(clause.relation)
    words: Words = set(clause.predicate)
    moved: Words = set()
    for argument in clause.arguments:
        reported = tree.relation(argument) == "ccomp"
        (words if argument > start or reported else moved).update(phrase(tree, argument))
    following = [a for a in clause.arguments if a > start]
    if clause.antecedent and not tree.children(clause.verbs[-1], "obj", "cop"):
        words |= clause.antecedent
    elif following and min(words) > start and not clause.predicate and not is_clause(tree, following[0]):
        # "lives in; Paris": a preposition that the verb leads straight into completes the relation.
        case = preposition(tree, following[0])
        if case and min(case) == max(relation) + 1:
            relation, words = relation | case, words - case
    # The marks between a verb's arguments hang from the verb, and belong in the object with them.
    marks = {p for verb in clause.verbs for p in tree.children(verb, "punct")}
    words |= {p for p in marks if p - 1 in words | marks and p + 1 in words | marks}
    return Triple(
        clause.kind, clause.head, clause.subject, relation, words | moved, clause.frames, clause.supplied, moved
    )
