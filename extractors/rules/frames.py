"""What a clause must be read with: who says it, on what condition, under which verb."""

import re

from esr.text.lexicon import CONDITIONS, MODALS, SPEECH, verb_forms, word_set
from esr.tree import Tree

from .parts import Frame
from .phrases import Words, is_negative, phrase, preposition_text

_CONDITIONAL_PHRASES = {"as long as", "so long as", "in case", "in case of", "subject to", "depending on", "barring"}
_CONDITIONAL_VERBS = word_set("provided providing assuming supposing depending subject contingent pending barring")
_SUPPOSING = re.compile(
    r"at (?:this|that|(?:the )?(?:current|present)) (?:rate|pace)|in (?:that case|th(?:at|is) scenario|theory)"
    r"|at (?:worst|best)$|on (?:current|present) trends"
)
_WHENEVER = word_set("when once until whenever after where")
_BELIEF = verb_forms("think/thought believe seem appear suppose guess fear hope feel/felt reckon suspect")


def is_condition(tree: Tree, position: int) -> bool:
    """Whether an adverbial says what has to hold for its clause to hold."""
    if tree.relation(position) not in ("advcl", "obl"):
        return False
    opening = [tree[p].lower for p in sorted(tree.subtree(position)) if tree[p].upos != "PUNCT"][:5]
    if opening[:2] in (["even", "if"], ["even", "when"], ["as", "if"]):
        return False
    marks = preposition_text(tree, position)
    inverted = any(
        tree[c].lower in ("should", "had", "were") and c < s
        for c in tree.children(position, "aux", "cop")
        for s in tree.children(position, "nsubj")
    )
    if inverted or marks in _CONDITIONAL_PHRASES or not CONDITIONS.isdisjoint(marks.split()):
        return True
    if tree[position].lower in _CONDITIONAL_VERBS or any(
        p in " ".join(opening) for p in ("long as", "condition that", "the event")
    ):
        return True
    future = any(tree[c].lower in MODALS for c in tree.children(tree[position].head, "aux"))
    if future and _SUPPOSING.match(" ".join(opening)):
        return True
    timeless = future or (tree[tree[position].head].tag in ("VB", "VBP", "VBZ") and marks != "after")
    return (
        tree.relation(position) == "advcl"
        and timeless
        and tree[position].tag != "VBD"
        and not _WHENEVER.isdisjoint(opening[:1] if opening[:1] != ["only"] else opening[:2])
    )


def is_source(tree: Tree, position: int) -> bool:
    """Whether a dependent says who reports its head: "according to police", or an inserted "police said"."""
    relation, word = tree.relation(position), tree[position].lower
    if relation in ("obl", "advcl", "nmod") and "according" in (word, *preposition_text(tree, position).split()):
        return True
    return (
        relation in ("parataxis", "advcl")
        and word in SPEECH | _BELIEF
        and (relation == "parataxis" or preposition_text(tree, position) in ("", "as"))
        and bool(tree.children(position, "nsubj"))
        and not tree.children(position, "ccomp", "xcomp")
        and all(tree[c].tag != "WRB" for c in tree.children(position, "advmod"))
        and all(tree[c].upos != "NOUN" or word == "told" for c in tree.children(position, "obj"))
    )


def speech_tag(tree: Tree, verb: int, subject: Words) -> Words:
    """The words that report a clause: "Smith did not tell police", without time, place or the clause."""
    own = tree.children(verb, "aux", "cop", "iobj", "obj", "expl", "compound", "det", "amod", "case")
    own += [c for c in tree.children(verb, "xcomp") if tree[c].upos == "ADJ"]  # "It became clear"
    adverbs = [c for c in tree.children(verb, "advmod") if is_negative(tree, c) or tree[c].lower.endswith("ly")]
    adverbs = [c for c in adverbs if c >= min({verb} | subject) - 1]  # Not the "Absolutely" of what is quoted.
    agents = [c for c in tree.children(verb, "obl") if preposition_text(tree, c) in ("by", "to")]
    return _brief(tree, {verb} | subject | phrase(tree, *own, *adverbs, *agents), verb)


def _brief(tree: Tree, words: Words, head: int) -> Words:
    """A source without the clauses that describe it."""
    clauses = [p for p in words if tree.relation(p) == "acl" and tree[p].head in words and head not in tree.subtree(p)]
    return words - tree.subtree(*(p for p in clauses if tree[tree[p].head].upos in ("NOUN", "PROPN")))


def own_frames(tree: Tree, head: int) -> dict[int, Frame]:
    """The conditions and sources that hang from a predicate, by their heads."""
    frames = {}
    for child in tree.children(head):
        if is_source(tree, child):
            speakers = tree.children(child, "nsubj")
            words = (
                speech_tag(tree, child, phrase(tree, *speakers))
                if speakers
                else _brief(tree, phrase(tree, child), child)
            )
            frames[child] = Frame("attribution", words)
        elif is_condition(tree, child):
            frames[child] = Frame("condition", phrase(tree, child))
    return frames
