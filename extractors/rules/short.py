"""The `short` extractor: the shortest triples that stay true.

Subject and object are bare noun phrases, and the preposition is in the relation. A modifier is left out only
where the sentence still entails the triple; otherwise it travels along as a `restriction`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from esr.text.lexicon import DENIALS, HEDGES, LIMITERS, word_set
from esr.tree import Tree

from .anatomy import Clause
from .base import RuleExtractor
from .coordination import is_distributive
from .parts import Frame, Triple
from .phrases import (
    Words,
    conjuncts,
    core,
    has_number,
    is_aside,
    is_clause,
    is_exclusive,
    is_negative,
    is_quantified,
    is_ranked,
    member,
    phrase,
    preposition,
    preposition_text,
    title,
    trailing,
)

_LIMITING_PREPOSITIONS = word_set("except until till without per than but instead apart rather excluding unless")
_CIRCUMSTANCES = word_set("after when while because since although")
_DEEPEST = 3


@dataclass
class _Path:
    """The way from a clause's verb to one object: `through` holds the words that join the relation."""

    head: int | None
    through: Words


class ShortExtractor(RuleExtractor):
    name = "short"

    def triples(self, tree: Tree, clauses: list[Clause]) -> Iterator[Triple]:
        if any(token.lower == "respectively" for token in tree.tokens):
            return
        for clause in clauses:
            subject = clause.subject_head
            if subject is None or (is_clause(tree, subject) and not clause.kind.startswith("re")) or clause.antecedent:
                continue
            complete = [a for a in clause.arguments if tree.relation(a) in ("ccomp", "csubj", "conj")]
            if not complete and clause.kind != "participle":
                for path in _paths(tree, clause):
                    yield from _triples(tree, clause, subject, path)


def _paths(tree: Tree, clause: Clause) -> Iterator[_Path]:
    verb = clause.verbs[-1]
    arguments = [a for a in clause.arguments if tree.relation(a) != "advmod" or a > verb]
    if not clause.predicate:
        yield from _from_verb(tree, verb, arguments, set(), 0)
        return
    case = preposition(tree, verb)
    near = [a for a in arguments if a > verb and (tree[verb].upos == "ADJ" or tree.relation(a) == "xcomp")]
    through = case | (core(tree, verb) | {p for p in clause.predicate if p < verb})
    if near and tree.relation(near[0]) != "advmod":  # "is responsible for", "is likely to"
        yield from _from_verb(tree, verb, near, through, 1)
        return
    yield from _from_noun(tree, verb, case, 0)
    for argument in arguments:
        if tree.relation(argument) == "obl" and preposition(tree, argument):
            yield from _from_noun(tree, argument, through | preposition(tree, argument), 1)


def _from_verb(tree: Tree, verb: int, arguments: list[int], through: Words, depth: int) -> Iterator[_Path]:
    objects = [a for a in arguments if tree.relation(a) in ("iobj", "obj", "nsubj", "xcomp") and not is_clause(tree, a)]
    obliques = [a for a in arguments if tree.relation(a) == "obl" and _is_linked(tree, verb, a)]
    onward = [a for a in arguments if a > verb and _continues(tree, a)]
    through = through | {
        a for a in arguments if tree.relation(a) == "advmod" and a == verb + 1 and not tree.children(a)
    }
    through |= {p for o in objects[:-1] for p in phrase(tree, o)}
    governed = [a for a in onward if tree.relation(a) == "xcomp" or preposition_text(tree, a) in ("of", "from")]
    if objects:
        through_object = through | phrase(tree, objects[-1]) - tree.subtree(*_droppable(tree, objects[-1]))
        if not governed:
            yield from _from_noun(tree, objects[-1], through | preposition(tree, objects[-1]), depth)
        through = through_object
    elif not governed and not any(a > verb and _completes(tree, a) for a in arguments):
        yield _Path(None, through)
    if not governed:
        for oblique in obliques:
            yield from _from_noun(tree, oblique, through | preposition(tree, oblique), depth + bool(objects))
    for following in onward if depth < _DEEPEST else []:
        helpers = tree.children(following, "mark", "aux", "cop", "compound:prt")
        adverbs = tree.subtree(*(c for c in tree.children(following, "advmod") if c < following))
        words = through | adverbs | {*helpers}
        if tree.children(following, "cop"):
            yield from _from_noun(tree, following, words | preposition(tree, following), depth + 1)
        else:
            yield from _from_verb(tree, following, tree.children(following), words | {following}, depth + 1)


def _is_linked(tree: Tree, verb: int, oblique: int) -> bool:
    """Whether a phrase reads well after the verb: by its preposition, or as "last week" does without one."""
    adjoins = min(tree.subtree(oblique)) == verb + 1 and tree[oblique].upos != "ADP"
    return bool(preposition(tree, oblique)) or adjoins or (oblique > verb and tree[oblique].deprel != "obl")


def _completes(tree: Tree, position: int) -> bool:
    """Whether the verb may need this dependent: "depends" and "calls" say nothing without theirs."""
    adverbial = tree.relation(position) == "advcl" and preposition_text(tree, position) in _CIRCUMSTANCES
    return not adverbial and tree.relation(position) in ("obl", "advcl", "ccomp", "conj")


def _continues(tree: Tree, position: int) -> bool:
    """ "asked him to leave", "is accused of stealing"."""
    subjectless = is_clause(tree, position) and not tree.children(position, "nsubj")
    return (
        subjectless
        and tree.relation(position) in ("xcomp", "advcl")
        and bool(preposition(tree, position) or tree.relation(position) == "xcomp")
    )


def _droppable(tree: Tree, noun: int) -> list[int]:
    return [m for m in trailing(tree, noun) if preposition_text(tree, m) != "of" or is_clause(tree, m)]


def _from_noun(tree: Tree, noun: int, through: Words, depth: int) -> Iterator[_Path]:
    modifiers = [
        m
        for m in trailing(tree, noun)
        if tree.relation(m) == "nmod" and preposition(tree, m) and tree[m].head == noun and depth < _DEEPEST
    ]
    completed = bool(modifiers) and preposition_text(tree, modifiers[0]) == "of"
    if not completed:
        yield _Path(noun, through)
    through = through | core(tree, noun)
    for modifier in modifiers:
        yield from _from_noun(tree, modifier, through | preposition(tree, modifier), depth + 1)
        if completed and modifier == modifiers[0]:
            through = through | preposition(tree, modifier) | core(tree, modifier)


def _triples(tree: Tree, clause: Clause, subject: int, path: _Path) -> Iterator[Triple]:
    relation = clause.relation | path.through
    skipped = {*range(min(clause.relation), max(relation))} - relation
    if has_number(tree, path.through) and has_number(tree, skipped):
        return  # In "91 courts, 89 of them in the states", what follows the second figure is said of that one.
    subject_words = clause.subject & core(tree, subject) - title(tree, subject)
    object_words: Words = set()
    if path.head is not None:
        object_words = core(tree, path.head) - relation - title(tree, path.head)
        if path.head in clause.predicate and path.head in clause.verbs:
            object_words |= {p for p in clause.predicate if p < path.head} - relation
    frames = [*clause.frames]
    rest = clause.subject - subject_words - title(tree, subject)
    if rest and not _is_particular(tree, clause, subject):
        frames.append(Frame("restriction", rest))
    frames += [Frame("restriction", words) for words in _needed(tree, clause, relation | object_words)]
    subjects = _alternatives(tree, clause, subject, subject_words)
    objects = _alternatives(tree, clause, path.head, object_words)
    construction = "bare" if path.head is None else "linked" if len(path.through) > 1 else "direct"
    moved = {p for p in relation if p < min(clause.relation)}
    for one_subject, one_object in product(subjects, objects):
        yield Triple(construction, clause.head, one_subject, relation, one_object, frames, clause.supplied, moved)


def _is_particular(tree: Tree, clause: Clause, subject: int) -> bool:
    """ "Ann Lee of Leeds won" and "A man from Leeds won" stay true without Leeds; "Sales of cars rose" does not."""
    if tree[subject].upos == "PROPN":
        return True
    indefinite = any(tree[c].lower in ("a", "an") for c in tree.children(subject, "det"))
    happened = any(tree[p].tag in ("VBD", "VBN") for p in clause.relation) and not any(
        tree[p].tag == "MD" for p in clause.relation
    )
    return (
        indefinite and happened and not clause.negative and not any(_limits(tree, m) for m in trailing(tree, subject))
    )


def _alternatives(tree: Tree, clause: Clause, head: int | None, words: Words) -> list[Words]:
    if head is None or tree.relation(head) == "nmod" or not is_distributive(tree, clause, head):
        return [words]
    return [member(tree, head, chosen) & words for chosen in conjuncts(tree, head)]


def _needed(tree: Tree, clause: Clause, kept: Words) -> Iterator[Words]:
    """The phrases left out of a triple that it cannot do without."""
    whole = clause.predicate | phrase(tree, *clause.arguments)
    subject = [] if clause.subject_head is None else [clause.subject_head]
    negated = any(is_negative(tree, p) or is_exclusive(tree, p) for p in (*kept, *subject))
    denied = any(tree[p].lower in DENIALS for p in kept)
    for position in sorted(whole - kept):
        hangs = tree[position].head in kept | {*clause.verbs} or position in clause.arguments
        if not hangs or tree[position].upos == "PUNCT" or is_aside(tree, position):
            continue
        words = phrase(tree, position) - kept - title(tree, tree[position].head)
        if preposition_text(tree, position) == "because" and any(tree[p].tag == "MD" for p in clause.relation):
            continue  # "must not drink it because ..." holds without its reason, as "did not go because ..." may not.
        owner = tree[position].head
        of_noun = tree[owner].upos != "VERB" and tree.relation(position) != "advcl"
        # "the largest in town", "all staff in Leeds" and "banned cars from the centre" hold only as a whole.
        compared = any(
            is_ranked(tree, p) or is_quantified(tree, p) for p in (owner, min(tree.subtree(position)) - 1) if p in kept
        )
        barred = denied and (of_noun or preposition_text(tree, position) in ("from", "to", "for", "in"))
        if negated or (compared and (of_noun or tree.relation(position) == "obl")) or barred or _limits(tree, position):
            yield from [words] if words else []


def _limits(tree: Tree, modifier: int) -> bool:
    opening = {tree[p].lower for p in (modifier, *tree.children(modifier, "case", "mark", "advmod"))}
    content_clause = tree[modifier].deprel in ("acl", "ccomp", "xcomp") and preposition_text(tree, modifier) in (
        "that",
        "to",
        "whether",
    )
    completes = tree.relation(modifier) in ("conj", "obj", "xcomp") or preposition_text(tree, modifier) == "of"
    return (
        content_clause
        or completes
        or is_negative(tree, modifier)
        or not opening.isdisjoint(_LIMITING_PREPOSITIONS | HEDGES | LIMITERS)
    )
