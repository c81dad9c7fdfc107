"""Words that our own rewrite left out, and that its grammar or meaning needed.

A rewrite that only deletes is sound when it deletes whole optional phrases of the source sentence's tree.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from esr.record import Problem
from esr.text.lexicon import OPEN_ENDINGS, word_set
from esr.text.spans import offsets
from esr.tree import Tree

from .alignment import Comparison

_COMPLEMENTS = ("obj", "xcomp", "ccomp", "nsubj", "csubj")
_IN_HEADLINES = ("ccomp", "csubj", "amod", "advmod")
_REACH = 12
_LEADING = ("case", "mark", "cc", "det", "aux", "cop")
_DEGREES = ("JJS", "RBS", "JJR", "RBR")
_RANKS = word_set("first second third fourth fifth last only next other another own same few reduced extra")
_SPARE_LINKS = word_set("that on , -")


def unfinished(comparison: Comparison) -> Iterator[Problem]:
    """Our own sentence stops at a word such as "is" or "to", where its source goes on."""
    if comparison.given and comparison.words and (last := comparison.words[-1]).folded in OPEN_ENDINGS:
        source = comparison.source.record.sentence_text(comparison.sentences[0])
        if last.text.islower() and not re.search(rf"\b{last.text}\s*[^\w\s]", source):
            yield comparison.problem("omission", f"The sentence breaks off after “{last.text}”.")


def stutters(comparison: Comparison) -> Iterator[Problem]:
    """A sentence says a phrase twice that its source says once."""
    own, stated = (
        Counter(pairwise(w.folded for w in side if w.content and len(w.folded) > 2))
        for side in (comparison.words, comparison.evidence)
    )
    for pair, count in own.items():
        if count > max(1, stated[pair]):
            yield comparison.problem("repetition", f"It says “{' '.join(pair)}” twice.")


def omissions(comparison: Comparison, tree: Tree, shift: int) -> Iterator[Problem]:
    """`tree` is the source sentence's, and `shift` is where its offsets start in the text."""
    parts = [part for fact in comparison.given for part in fact.parts]
    stated, swapped = offsets(s for p in parts for s in p.own_spans), offsets(p.mention for p in parts if p.mention)
    taken = set(comparison.used) | swapped
    kept = {p for p, t in enumerate(tree.tokens) if not taken.isdisjoint(range(t.start + shift, t.end + shift))}
    kept = _realigned(tree, kept | {*_lone_words(comparison, tree, shift)})
    drafted = {p for p, t in enumerate(tree.tokens) if t.start + shift in stated and t.text[0].isalnum()}
    # A headline has a grammar of its own, and is held only to keeping whole clauses and ranks.
    headline = comparison.source.record.settings.style == "headline"
    for position in sorted(p for p in drafted if not headline or tree.relation(p) in _IN_HEADLINES):
        word = tree[position].text
        if position in kept and not headline and _dangles(tree, position, kept, drafted):
            yield comparison.problem("omission", f"“{word}” is left without the words that complete it.")
        elif position not in kept and not headline and _splits_compound(tree, position, kept):
            yield comparison.problem("omission", f"“{word}” is cut from a hyphenated word.")
        elif position not in kept and tree[position].head in kept and _is_needed(tree, position, kept):
            yield comparison.problem("omission", f"“{tree[tree[position].head].text}” needs the omitted “{word}”.")


def _lone_words(comparison: Comparison, tree: Tree, shift: int) -> Iterator[int]:
    """The "a" of "a boy" for "a young boy": the alignment links a function word only as part of a run."""
    places = {token.start + shift: position for position, token in enumerate(tree.tokens)}
    for i, word in enumerate(comparison.words):
        if i not in comparison.links and (following := comparison.linked(i + 1)) and following.start in places:
            earlier = range(places[following.start] - 1, max(-1, places[following.start] - _REACH), -1)
            same = {"a", "an"} if word.folded in ("a", "an") else {word.folded}
            yield from islice((p for p in earlier if tree[p].lower in same), 1)


def _realigned(tree: Tree, kept: set[int]) -> set[int]:
    """Add the "$" of a kept number. Of "in Leeds in May" cut to "in May", it is the second "in" that was kept."""
    kept = kept | {
        p + step for p in kept for step in (-1, 1) if 0 <= p + step < len(tree) and tree[p + step].upos == "SYM"
    }
    for last, following in pairwise(sorted(kept)):
        while last in kept and following - 1 not in kept and tree[last].lower == tree[following - 1].lower:
            if tree.relation(last) not in _LEADING or tree[last].head in kept:
                break
            kept = (kept - {last}) | {following - 1}
            last, following = last - 1, following - 1
    return kept


def _dangles(tree: Tree, position: int, kept: set[int], drafted: set[int]) -> bool:
    head = tree[position].head
    if head in kept or head not in drafted:
        return False
    if tree.relation(position) in ("cop", "aux"):
        return kept.isdisjoint(tree.children(head, "compound", "flat", "appos", "conj"))
    if tree.relation(position) in _LEADING:
        return not any(p in kept and tree[p].upos in ("NOUN", "PROPN", "NUM", "VERB") for p in tree.subtree(head))
    # The subject or object of a clause whose verb is gone, or the "20" of "20 percent".
    in_clause = (
        bool(tree[head].upos == "VERB" or tree.children(head, "cop")) and tree.relation(position) in _COMPLEMENTS
    )
    return tree[head].head in kept and (in_clause or tree.relation(position) in ("nummod", "amod", "fixed"))


def _splits_compound(tree: Tree, position: int, kept: set[int]) -> bool:
    def joins(left: int) -> bool:
        trio = tree.tokens[max(0, left) : left + 3]
        return len(trio) == 3 and trio[1].text == "-" and trio[2].start - trio[0].end == 1

    return (joins(position) and position + 2 in kept) or (joins(position - 2) and position - 2 in kept)


def _is_needed(tree: Tree, position: int, kept: set[int]) -> bool:
    token, relation, head = tree[position], tree.relation(position), tree[position].head
    if not kept.isdisjoint(tree.subtree(position)):
        return False
    if relation in _COMPLEMENTS:
        return token.upos != "PRON" or relation == "obj" or tree[head].deprel == "acl:relcl"
    if relation in ("aux", "cop"):
        return any(subject in kept for subject in tree.children(head, "nsubj"))
    if relation == "det":  # Only where nothing else leads the noun: "the fact" of "the very fact" may be another "the".
        before = max((p for p in kept if p < position), default=None)
        return tree[head].tag == "NN" and (before is None or tree[before].upos != "DET")
    if relation in ("case", "mark", "fixed") or token.deprel == "compound:prt":
        return token.lower not in _SPARE_LINKS and (tree[head].head in kept or relation == "fixed" or token.tag == "RP")
    if relation in ("amod", "advmod", "compound", "obl") and position < head:
        ranks = (
            tree[p].tag in _DEGREES or tree[p].lower in _RANKS
            for p in tree.subtree(position)
            if not any(after.text == "-" for after in tree.tokens[p + 1 : p + 2])
        )
        return any(ranks) and tree[head].upos != "VERB"
    if relation == "conj":  # "power, money and history" without its end is no list.
        members = [m for m in tree.children(head, "conj") if m in kept]
        return bool(members) and not any(tree.children(m, "cc") for m in members)
    if token.deprel == "nmod:poss":
        return not tree.children(head, "det") and tree[head].tag != "NNS"
    completes = any(tree[c].lower == "of" for c in tree.children(position, "case"))
    # "Repairs to the tunnel are late" is not about repairs in general.
    identifies = tree.relation(head) == "nsubj" and not tree.children(head, "det", "nmod:poss", "nummod")
    unspecified = identifies and kept.isdisjoint(tree.subtree(*tree.children(head, "nmod", "compound", "amod")))
    return relation == "nmod" and (completes or unspecified) and tree[head].upos != "PROPN"
