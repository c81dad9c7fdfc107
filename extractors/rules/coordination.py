"""When "A and B" may be said of each alone."""

from esr.text.lexicon import verb_forms, word_set
from esr.tree import Tree

from .anatomy import Clause
from .phrases import conjuncts, coordinators, has_number, is_ranked, phrase, preposition_text

_JOINT_VERBS = verb_forms(
    "merge meet/met agree marry collide combine share divorce clash differ compete cooperate collaborate unite "
    "join split separate mix link connect compare swap exchange fight/fought form sign reach team total consist "
    "comprise distinguish divide part date tie"
)
_JOINT_WORDS = word_set("together jointly combined other another respectively total both alike apart same")
_JOINT_PREPOSITIONS = word_set("between among amongst")


def is_distributive(tree: Tree, clause: Clause, head: int) -> bool:
    """Whether what the clause says of the coordination at `head` holds for each member."""
    members = conjuncts(tree, head)
    if len(members) < 2 or clause.negative or coordinators(tree, head) != {"and"}:
        return False
    words = tree.subtree(head)
    if any(a in range(min(words), max(words)) for a in clause.arguments if a != head and a not in words):
        return False  # A phrase between the members belongs to one of them, whatever the parser says.
    rest = clause.predicate | phrase(tree, *(a for a in clause.arguments if a != head))
    if preposition_text(tree, head) in _JOINT_PREPOSITIONS or tree[clause.verbs[-1]].lower in _JOINT_VERBS:
        return False
    if any(tree[p].lower in _JOINT_WORDS - {"both"} for p in rest | clause.relation):
        return False
    if any(token.lower == "respectively" for token in tree.tokens) or _is_one_name(tree, members):
        return False
    # "Ann and Bo raised $5m" and "12 men and women" give one figure for all, "are rivals" one description.
    if head == clause.subject_head:
        return not has_number(tree, rest) and not (clause.predicate and tree[clause.verbs[-1]].upos != "ADJ")
    counted = [bool(tree.children(m, "nummod")) for m in members]
    return (
        (all(counted) or not counted[0])
        and not is_ranked(tree, head)
        and not has_number(tree, rest - tree.subtree(head) if tree.relation(head) == "obl" else set())
    )


def _is_one_name(tree: Tree, members: list[int]) -> bool:
    """ "The Food and Drug Administration", "Johnson and Johnson"."""
    if any(tree[m].upos != "PROPN" for m in members):
        return False
    article = tree.children(members[0], "det") and not tree.children(members[-1], "det")
    compound = tree.children(members[-1], "compound") and not tree.children(members[0], "compound", "flat")
    return bool(article and compound) or tree[members[0]].lower == tree[members[-1]].lower
