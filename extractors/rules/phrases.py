"""Phrases of a tree, as sets of token positions."""

from functools import lru_cache
from typing import TypeAlias

from esr.text.lexicon import NEGATIONS, word_set
from esr.text.terms import numbers
from esr.tree import Tree

Words: TypeAlias = set[int]

_SEPARATORS = word_set(", ( [ -- — – - ; : -lrb-")
_OPENING_BRACKETS = word_set("( [ -lrb-")
_AMOUNTS = word_set(
    "% percent cent half third quarter most many some all none each both few several any much more one number lot "
    "lots dozens hundreds thousands millions billions tens scores majority minority couple pair kind sort type "
    "total rest handful series group amount worth part plenty neither either"
)
_QUANTIFIERS = word_set(
    "every each all any only few most anyone anybody anything everyone everybody everything those whoever"
)
_EXCLUSIVES = word_set("only few hardly barely scarcely rarely seldom")
_PRETENCES = word_set("fake false bogus mock counterfeit")
_RANKS = word_set("first second third fourth fifth last only same sole top main")


def is_set_off(tree: Tree, position: int) -> bool:
    """Whether a comma, dash or bracket parts a modifier from the head before it."""
    first = min(tree.subtree(position))
    return first > tree[position].head and (
        tree[first].lower in _SEPARATORS or tree[first - 1].lower in _SEPARATORS - {"-"}
    )


def is_bracketed(tree: Tree, position: int) -> bool:
    first = min(tree.subtree(position))
    return tree[first].lower in _OPENING_BRACKETS


def is_aside(tree: Tree, position: int) -> bool:
    """Whether a dependent adds a statement of its own, which its head does not need in order to be true."""
    if (relation := tree.relation(position)) == "parataxis":
        return not is_negative(tree, position) or tree[position].upos in ("VERB", "AUX")
    aside = relation in ("appos", "acl") or tree[position].deprel == "advcl:relcl"
    if not aside or not is_set_off(tree, position):
        return False
    head = tree[position].head
    if relation == "appos":
        # "A retired nurse, Ann Lee, won": without the name the fact would be about nobody in particular.
        names_it = tree[position].upos == "PROPN" and tree[head].upos != "PROPN"
        return not is_negative(tree, position) and (not names_it or is_bracketed(tree, position))
    return True


def phrase(tree: Tree, *heads: int) -> Words:
    """The heads and their dependents, without asides."""
    if "attached" not in tree.notes:
        tree.notes["attached"] = [[c for c in tree.children(p) if not is_aside(tree, c)] for p in range(len(tree))]
    attached, found = tree.notes["attached"], list(heads)
    for position in found:
        found += attached[position]
    return set(found)


def nominal(tree: Tree, head: int) -> Words:
    """A noun phrase without its preposition or conjunction, or the clause of which it is the predicate."""
    outside = ["case", "cc", "mark"]
    if tree.children(head, "cop"):
        outside += ["nsubj", "csubj", "cop", "aux", "obl", "advcl", "advmod", "expl", "parataxis", "discourse"]
    skipped = {c for c in tree.children(head, *outside) if _introduces(tree, c)}
    skipped |= {c for c in tree.children(head, "conj") if is_clause(tree, c)}
    return phrase(tree, head) - tree.subtree(*skipped)


def _introduces(tree: Tree, position: int) -> bool:
    """Whether a function word leads into a phrase. The "'s" of a name and the "to" of "up to 5" are part of it."""
    token = tree[position]
    bound = token.lower == "to" and 0 < position < len(tree) - 1 and tree[position - 1].lower == "up"
    return (
        token.deprel != "cc:preconj"
        and token.tag != "POS"
        and not (bound and tree[position + 1].upos in ("NUM", "SYM"))
    )


def is_clause(tree: Tree, position: int) -> bool:
    return tree[position].upos in ("VERB", "AUX") or bool(tree.children(position, "cop", "nsubj"))


def is_negative(tree: Tree, head: int) -> bool:
    """Whether the word negates, or has a "no" or "not" of its own. "Not only" does not negate."""
    return any(
        tree[p].lower in NEGATIONS and not (p + 1 < len(tree) and tree[p + 1].lower in ("only", "just"))
        for p in (head, *tree.children(head, "det", "advmod", "cc", "case", "mark"))
    ) or any(tree[a].lower == "no" for c in tree.children(head, "advmod") for a in tree.children(c))


def is_quantified(tree: Tree, head: int) -> bool:
    """Whether the phrase says "all", "no" or "only" of its noun, so that its modifiers limit the claim."""
    modifiers = tree.children(head, "det", "advmod", "amod")
    return is_negative(tree, head) or any(tree[p].lower in _QUANTIFIERS for p in (head, *modifiers))


def is_exclusive(tree: Tree, position: int) -> bool:
    return any(tree[p].lower in _EXCLUSIVES for p in (position, *tree.children(position, "advmod", "amod")))


def is_ranked(tree: Tree, head: int) -> bool:
    """Whether the phrase is "the first" or "the largest" only within what its modifiers name."""
    own = tree.subtree(*tree.children(head, "amod", "advmod")) | {head}
    return any(tree[p].tag in ("JJS", "RBS") or tree[p].lower in _RANKS or _is_ordinal(tree, p) for p in own)


def _is_ordinal(tree: Tree, position: int) -> bool:
    return tree[position].lower[0].isdigit() and tree[position].lower.endswith(("st", "nd", "rd", "th"))


def has_number(tree: Tree, words: Words) -> bool:
    return any(tree[p].upos == "NUM" or _is_number(tree[p].lower) for p in words)


@lru_cache(maxsize=50_000)
def _is_number(word: str) -> bool:
    return any(numbers(word))


def preposition(tree: Tree, head: int) -> Words:
    """The preposition or subordinator that introduces a phrase."""
    marks = tree.children(head, "case", "mark")
    return tree.subtree(*(c for c in marks if c < head and _introduces(tree, c))) if marks else set()


def preposition_text(tree: Tree, head: int) -> str:
    return " ".join(tree[p].lower for p in sorted(preposition(tree, head)))


def trailing(tree: Tree, head: int) -> list[int]:
    """The modifiers after a noun, other than those that complete a name or an amount."""
    found = []
    for child in tree.children(head):
        if child < head or tree.relation(child) not in (
            "nmod",
            "acl",
            "obl",
            "advcl",
            "xcomp",
            "ccomp",
            "appos",
            "amod",
            "advmod",
            "parataxis",
            "conj",
        ):
            continue
        relation, word = tree.relation(child), preposition_text(tree, child)
        in_name = word == "of" and tree[head].upos == tree[child].upos == "PROPN"
        in_amount = word == "of" and (tree[head].lower in _AMOUNTS or tree[head].upos == "NUM")
        in_range = word in ("to", "-", "–", "per", "/", "out of") and tree[head].upos in ("NUM", "SYM")
        is_bare = relation in ("nmod", "appos", "advmod") and not word and not is_aside(tree, child)
        if in_name or in_amount or in_range or is_bare or (relation == "conj" and not is_clause(tree, child)):
            found += trailing(tree, child)
        else:
            found.append(child)
    return found


def core(tree: Tree, head: int) -> Words:
    """A noun phrase without trailing modifiers. What precedes the noun stays: "former" and "fake" matter."""
    return nominal(tree, head) - tree.subtree(*trailing(tree, head))


def title(tree: Tree, head: int) -> Words:
    """What stands before a person's full name, as "Transport minister" does before "Ann Lee"."""
    if tree[head].upos != "PROPN" or not tree.children(head, "flat") or tree.children(head, "det"):
        return set()
    before = [c for c in tree.children(head, "compound", "amod", "nmod") if c < head]
    described = any(tree[c].deprel == "nmod:desc" or tree[c].upos == "NOUN" for c in before)
    return tree.subtree(*before) if described and not any(tree[p].lower in _PRETENCES for p in before) else set()


def conjuncts(tree: Tree, head: int) -> list[int]:
    """The heads of the members of a coordination of phrases, `head` first."""
    return [head, *(c for c in tree.children(head, "conj") if not is_clause(tree, c))]


def coordinators(tree: Tree, head: int) -> set[str]:
    return {tree[cc].lower for member in tree.children(head, "conj") for cc in tree.children(member, "cc")}


def member(tree: Tree, head: int, chosen: int) -> Words:
    """One member of the coordination at `head`, with the modifiers that the members share."""
    members = conjuncts(tree, head)
    others = [m for m in members[1:] if m != chosen]
    words = nominal(tree, chosen) - tree.subtree(*others, *tree.children(chosen, "cc"))
    if chosen != head:
        words |= phrase(
            tree, *(c for c in tree.children(head) if c > members[-1] and tree[c].upos != "PUNCT")
        ) & nominal(tree, head)
        if not tree.children(chosen, "det", "nmod:poss", "nummod", "amod", "compound") and tree[chosen].upos == "NOUN":
            words |= tree.subtree(*tree.children(head, "det", "nmod:poss", "amod"))
        elif not tree.children(chosen, "det", "nmod:poss", "nummod") and tree[chosen].tag == tree[head].tag == "NN":
            words |= {*tree.children(head, "det")}
    return words
