"""One clause: its subject, its chain of verbs and its arguments."""

from dataclasses import dataclass, field

from esr.text.lexicon import DENIALS, RELATIVE_PRONOUNS, word_set
from esr.tree import Tree

from .parts import Frame
from .phrases import (
    Words,
    is_aside,
    is_clause,
    is_negative,
    is_set_off,
    nominal,
    phrase,
    preposition,
    preposition_text,
)

_FINITE = ("VBD", "VBP", "VBZ", "MD")
_ARGUMENTS = ("obj", "iobj", "obl", "nmod", "xcomp", "ccomp", "advcl", "advmod", "dep", "appos")
# An adverbial clause after one of these is asserted; one after "before", "so that" or "as if" is not.
_ASSERTING = {*word_set("because after when while although though since as whereas where"), "even though", ""}
_INVERTING = word_set("nor neither little rarely seldom hardly scarcely nowhere")
_CONNECTIVES = word_set(
    "however meanwhile moreover furthermore nevertheless nonetheless therefore thus so instead indeed "
    "additionally consequently hence anyway besides likewise"
)


@dataclass
class Clause:
    """A predicate and what belongs to it.

    `verbs` is the chain of predicates that one subject governs, as in "plans to close". `arguments` are heads
    of phrases. `predicate` holds the words after a copula.
    `antecedent` is the noun that a relative clause has as its object.
    """

    kind: str
    verbs: list[int]
    subject_head: int | None = None
    subject: Words = field(default_factory=set)
    relation: Words = field(default_factory=set)
    predicate: Words = field(default_factory=set)
    arguments: list[int] = field(default_factory=list)
    antecedent: Words = field(default_factory=set)
    frames: list[Frame] = field(default_factory=list)
    supplied: str = "{}"
    negative: bool = False

    @property
    def head(self) -> int:
        return self.verbs[0]


def is_finite(tree: Tree, head: int) -> bool:
    return any(tree[p].tag in _FINITE for p in (head, *tree.children(head, "aux", "cop")))


def is_supposed(tree: Tree, head: int) -> bool:
    """Whether a clause opens with "until", "unless" or "even where", wherever the parser has hung it."""
    opening = [tree[c].lower for c in sorted(tree.subtree(*tree.children(head, "mark", "advmod"))) if c < head]
    return not {"until", "unless"}.isdisjoint(opening) or opening[:2] in (["even", "where"], ["even", "when"])


def outer_clause(tree: Tree, head: int) -> Words:
    """The "The word is that" of "The word is that he left", which hangs from the inner verb."""
    if len(subjects := tree.children(head, "nsubj", "csubj")) < 2:
        return set()
    copulas = [c for c in tree.children(head, "cop") if c < subjects[-1] < head]
    return phrase(tree, subjects[0]) | {*copulas, *tree.children(head, "mark")} if copulas else set()


def _copulas(tree: Tree, head: int) -> list[int]:
    """A predicate's own "is". A verb has none: in "the plan is to close" it is one of the verb's helpers."""
    outer = outer_clause(tree, head)
    return [c for c in tree.children(head, "cop") if c not in outer and tree[head].upos != "VERB"]


def add_subject(tree: Tree, clause: Clause) -> None:
    subjects = tree.children(clause.head, "expl") or tree.children(clause.head, "nsubj", "csubj")
    if not subjects:
        return
    subject = subjects[-1 if outer_clause(tree, clause.head) else 0]
    if clause.kind == "relative" and clause.subject_head is not None:
        if tree[subject].lower in RELATIVE_PRONOUNS:
            return
        whose = [p for p in tree.subtree(subject) if tree[p].lower in ("whose", "which", "whom")]
        if whose:  # "whose wife", "most of which"
            clause.subject |= phrase(tree, subject) - {*whose}
            clause.subject_head = None
            clause.kind = "relative possessor"
            return
        clause.antecedent = clause.subject
    clause.subject_head = subject
    clause.subject = phrase(tree, subject) if is_clause(tree, subject) else nominal(tree, subject)
    # The parser may take the name in "German giant BMW" for a second subject.
    clause.subject |= phrase(tree, *(s for s in subjects if s == subject + 1 and tree[s].upos == "PROPN"))


def add_verbs(tree: Tree, clause: Clause) -> None:
    verb = clause.head
    while True:
        group = {*tree.children(verb, "aux", "cop", "compound:prt")} - outer_clause(tree, verb)
        if not _copulas(tree, verb):
            group |= {verb} | tree.subtree(*tree.children(verb, "compound", "fixed"))
        if verb != clause.head or preposition_text(tree, verb) == "to":
            group |= preposition(tree, verb)
        start = max((p for p in clause.subject if p < verb), default=-1) if verb == clause.head else -1
        last = max(group)
        for adverb in tree.children(verb, "advmod"):
            inside = start < adverb < last and (start >= 0 or adverb > min(group) or adverb == min(group) - 1)
            wanted = tree[adverb].lower not in _CONNECTIVES and tree[adverb].tag != "WRB"
            if wanted and (inside or tree[adverb].lower in ("not", "n't", "never")):
                group |= tree.subtree(adverb)
        if (first := min(group)) < min(clause.subject, default=0):  # "Nor did she", "Little did they know"
            group |= {c for c in tree.children(verb, "cc", "advmod") if c == first - 1 and tree[c].lower in _INVERTING}
        clause.relation |= group
        clause.negative |= is_negative(tree, verb) or tree[verb].lower in DENIALS
        twins = [
            c
            for c in tree.children(verb, "conj")
            if c == verb + 2 and tree[verb + 1].deprel == "cc" and tree[c].upos == "VERB"
        ]
        if (
            twins and tree[verb].upos == "VERB" and tree[verb + 1].lower != "but"
        ):  # "buy and sell shares" has one object for both.
            clause.relation.add(verb + 1)
            clause.verbs.append(verb := twins[0])
            continue
        following = [c for c in tree.children(verb, "xcomp") if c > verb and is_clause(tree, c)]
        if (
            not following
            or tree.children(verb, "obj", "iobj", "cop")
            or any(verb < c < following[0] for c in tree.children(verb, "obl"))
        ):
            break
        clause.verbs.append(verb := following[0])
    if clause.subject_head is not None:
        clause.negative |= is_negative(tree, clause.subject_head)


def add_arguments(tree: Tree, clause: Clause, taken: set[int]) -> None:
    for verb in clause.verbs:
        copular = bool(_copulas(tree, verb))
        for child in tree.children(verb):
            relation = tree.relation(child)
            if child in taken or child in clause.verbs or child in clause.relation or child == clause.subject_head:
                continue
            if relation in ("nsubj", "csubj"):
                clause.arguments += [child] if tree.children(verb, "expl") else []
            elif relation == "conj" and is_clause(tree, child):
                clause.arguments.append(child)
            elif copular and relation not in ("obl", "advcl", "ccomp", "xcomp", "advmod"):
                outside = (
                    relation in ("mark", "cc", "discourse", "vocative", "expl") and tree[child].deprel != "cc:preconj"
                )
                if not outside and not is_aside(tree, child) and (relation != "punct" or child > max(clause.relation)):
                    clause.predicate |= phrase(tree, child)
            elif copular and relation in ("advmod", "obl") and max(clause.relation) < child < verb:
                clause.predicate |= phrase(tree, child)
            elif relation in _ARGUMENTS and _is_argument(tree, clause, child):
                clause.arguments.append(child)
        if copular:
            clause.predicate.add(verb)
    clause.arguments.sort()


def _is_argument(tree: Tree, clause: Clause, child: int) -> bool:
    if tree[child].lower in _CONNECTIVES or is_aside(tree, child):
        return False
    if clause.kind.startswith("relative") and tree[child].lower in RELATIVE_PRONOUNS:
        clause.relation |= {p for p in tree.children(child, "case") if p > clause.head}
        if tree[child].lower in ("where", "when") or preposition(tree, child):
            clause.antecedent = set()
        return False
    marks = [c for c in tree.children(clause.head, "mark") if clause.kind in ("adverbial", "participle")]
    if (clause.kind == "adverbial" and tree[child].tag == "WRB") or any(child < mark for mark in marks):
        return False  # "when", and the "two years" of "two years after", relate the clause to another.
    return clause.negative or not (is_asserted(tree, child) and stands_apart(tree, child))


def stands_apart(tree: Tree, adverbial: int) -> bool:
    return is_set_off(tree, adverbial) or (adverbial < tree[adverbial].head and bool(tree.children(adverbial, "nsubj")))


def is_asserted(tree: Tree, adverbial: int) -> bool:
    if tree.relation(adverbial) != "advcl" or not is_clause(tree, adverbial):
        return False
    if is_supposed(tree, adverbial):
        return False
    if is_finite(tree, adverbial):
        return preposition_text(tree, adverbial) in _ASSERTING
    # A bare "running" says nothing of the subject, and a closing "held in May" is as often said of another noun.
    own = tree[adverbial].tag == "VBG" or (tree[adverbial].tag == "VBN" and adverbial < tree[adverbial].head)
    return (
        own
        and any(tree[c].upos != "PUNCT" for c in tree.children(adverbial))
        and preposition_text(tree, adverbial) in ("", "after", "while")
    )
