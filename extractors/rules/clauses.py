"""Finding a sentence's clauses, each with the frames that it stands under."""

from collections.abc import Iterator
from dataclasses import replace

from esr.text.lexicon import MODALS, SPEECH, word_set
from esr.tree import Tree

from .anatomy import (
    Clause,
    add_arguments,
    add_subject,
    add_verbs,
    is_asserted,
    is_finite,
    is_supposed,
    outer_clause,
    stands_apart,
)
from .frames import own_frames, speech_tag
from .parts import Frame
from .phrases import (
    Words,
    conjuncts,
    coordinators,
    is_clause,
    is_negative,
    is_quantified,
    is_set_off,
    nominal,
    preposition,
    preposition_text,
    trailing,
)

_NEVER_HAPPENED = word_set("without instead rather except than unless until besides")


def find_clauses(tree: Tree) -> list[Clause]:
    """The clauses that the sentence asserts, given their frames."""
    if "clauses" not in tree.notes:
        finder = _Finder(tree)
        tree.notes["clauses"] = [clause for root in tree.roots for clause in finder.walk(Clause("main", [root]))]
    clauses: list[Clause] = tree.notes["clauses"]
    return clauses


def form_of_be(tree: Tree, noun: int) -> str:
    """The "is" that a sentence leaves out, agreeing with `noun`."""
    plural = (
        tree[noun].tag in ("NNS", "NNPS") or tree[noun].lower in ("they", "we", "you") or len(conjuncts(tree, noun)) > 1
    )
    return "are" if plural else "is"


class _Finder:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.paired = any(token.lower == "respectively" for token in tree.tokens)

    def walk(self, clause: Clause) -> Iterator[Clause]:
        """Complete a clause that has its kind, head and inheritance, and yield it and the clauses in it."""
        tree, head = self.tree, clause.head
        if not is_clause(tree, head):
            yield from self._fragment(clause)
            return
        if outer := outer_clause(tree, head):
            clause.frames = [*clause.frames, Frame("stance", outer)]
        inherited = clause.frames
        add_subject(tree, clause)
        add_verbs(tree, clause)
        followers = self._followers(clause)
        # A condition or source on one of several coordinated clauses may well be meant for all.
        holders = [*clause.verbs, *(f for f in followers if not tree.children(f, "nsubj"))]
        frames = {h: frame for holder in holders for h, frame in own_frames(tree, holder).items()}
        clause.frames = [*inherited, *(frame for frame in frames.values() if frame not in inherited)]
        add_arguments(tree, clause, {*frames, *followers})
        opens = min(clause.relation) == 0 or tree[head].tag == "VB"  # An imperative, or "Went home early."
        if not is_supposed(tree, head) and (clause.subject or (opens and clause.kind in ("main", "coordinate"))):
            yield clause
        for verb in clause.verbs:
            for child in tree.children(verb):
                if child in followers and self._goes_on_reporting(verb, child):
                    yield from self._complement(clause, child)
                elif child in followers:
                    yield from self.walk(self._coordinated(clause, child))
                elif child not in frames and child not in clause.verbs:
                    yield from self._dependent(clause, child)

    def _fragment(self, clause: Clause) -> Iterator[Clause]:
        """A phrase with no verb asserts nothing itself, but clauses can hang from it."""
        tree, own = self.tree, own_frames(self.tree, clause.head)
        frames = [*clause.frames, *own.values()]
        yield from self._inside(clause.head, replace(clause, frames=frames))
        for child in tree.children(clause.head, "parataxis", "conj"):
            if is_clause(tree, child) and child not in own:
                yield from self.walk(Clause("main", [child], frames=frames))

    def _followers(self, clause: Clause) -> list[int]:
        """The coordinated clauses that are statements of their own."""
        tree, head = self.tree, clause.head
        members = [c for c in tree.children(head, "conj") if is_clause(tree, c) and c not in clause.verbs]
        if self.paired or not coordinators(tree, head).isdisjoint(("or", "nor")):
            return []
        if is_negative(tree, head) and any(not is_finite(tree, m) and not tree.children(m, "nsubj") for m in members):
            return []
        return members

    def _goes_on_reporting(self, verb: int, follower: int) -> bool:
        """In "said he was a pilot, his aunt was ill and ...", the aunt is part of what he said."""
        tree = self.tree
        return (
            tree[verb].lower in SPEECH
            and tree[follower].lower not in SPEECH
            and any(verb < c < follower for c in tree.children(verb, "ccomp"))
            and bool(tree.children(follower, "nsubj"))
            and all(tree[c].lower == "that" for c in tree.children(follower, "cc", "mark")[-1:])
        )

    def _coordinated(self, first: Clause, head: int) -> Clause:
        tree = self.tree
        if tree.children(head, "nsubj", "csubj", "expl"):
            return Clause("coordinate", [head], frames=first.frames)
        clause = Clause("coordinate", [head], first.subject_head, set(first.subject), frames=first.frames)
        opening = min(first.subject, default=0)  # "In 1717 she left and never came back" dates both.
        clause.arguments = [a for a in first.arguments if a < opening and tree.relation(a) in ("obl", "advmod")]
        if not is_finite(tree, head):
            helpers = tree.children(first.head, "aux", "cop")
            own = tree.children(head, "aux", "cop")
            clause.relation = {*helpers[:1]} if own or tree[head].tag == "VB" else {*helpers}
            clause.relation |= {c for c in first.relation if tree[c].lower.endswith("edly")}
            clause.supplied = first.supplied
        return clause

    def _dependent(self, parent: Clause, child: int) -> Iterator[Clause]:
        tree, relation = self.tree, self.tree.relation(child)
        if relation in ("ccomp", "csubj") or (relation == "parataxis" and self._reports(parent)):
            yield from self._complement(parent, child)
        elif relation == "parataxis":
            yield from self.walk(Clause("main", [child], frames=parent.frames))
        elif (
            is_asserted(tree, child)
            and (not parent.negative or stands_apart(tree, child))
            and self._happens(parent, child)
        ):
            if tree.children(child, "nsubj", "expl"):
                yield from self.walk(Clause("adverbial", [child], frames=parent.frames))
            elif parent.subject_head is not None and not tree.children(child, "aux", "cop"):
                yield from self._participle("participle", child, parent.subject_head, parent.subject, parent.frames)
        elif relation == "acl":
            yield from self._modifier(parent, child)
        elif preposition_text(tree, child) not in _NEVER_HAPPENED:
            yield from self._inside(child, parent)

    def _happens(self, parent: Clause, adverbial: int) -> bool:
        """ "Will close, costing jobs" does not say that it has cost them."""
        return (
            not self._is_unreal(parent)
            or (is_finite(self.tree, adverbial) and stands_apart(self.tree, adverbial))
            or preposition_text(self.tree, adverbial) == "because"
        )

    def _is_unreal(self, clause: Clause) -> bool:
        return clause.negative or len(clause.verbs) > 1 or any(self.tree[p].lower in MODALS for p in clause.relation)

    def _reports(self, clause: Clause) -> bool:
        verb = clause.verbs[-1]
        return self.tree[verb].lower in SPEECH and not self.tree.children(verb, "ccomp", "obj", "xcomp")

    def _complement(self, parent: Clause, head: int) -> Iterator[Clause]:
        """A clause under a verb such as "said" or "denied" has that verb as its frame."""
        tree, verb = self.tree, self.tree[head].head
        opening = min(p for p in tree.subtree(head) if tree[p].upos != "PUNCT" or p == head)
        asks = preposition_text(tree, head) not in ("", "that") or tree[opening].tag.startswith("W")
        unreported = not parent.subject or head == parent.subject_head or parent.supplied != "{}"
        if asks or unreported or not is_finite(tree, head):
            yield from self._inside(head, replace(parent, negative=True))
            return
        words = speech_tag(tree, verb, parent.subject | parent.relation | parent.predicate)
        plain = tree[verb].lower in SPEECH and not self._is_unreal(parent)
        frame = Frame("attribution", words) if plain else Frame("stance", words | preposition(tree, head))
        yield from self.walk(Clause("complement", [head], frames=[*parent.frames, frame]))

    def _inside(self, position: int, parent: Clause) -> Iterator[Clause]:
        """The clauses that modify the nouns of a phrase."""
        for child in self.tree.children(position):
            if self.tree.relation(child) == "acl":
                yield from self._modifier(parent, child)
            elif self.tree.relation(child) != "parataxis" and self.tree.children(child):
                unasserted = is_clause(self.tree, position) and self.tree.relation(position) != "conj"
                yield from self._inside(child, replace(parent, negative=parent.negative or unasserted))

    def _modifier(self, parent: Clause, head: int) -> Iterator[Clause]:
        """A relative clause or participle says something of its noun, if there is such a thing."""
        tree, noun = self.tree, self.tree[head].head
        definite = tree[noun].upos == "PROPN" or any(
            tree[c].lower == "the" or tree[c].deprel == "nmod:poss" for c in tree.children(noun)
        )
        supposed = is_quantified(tree, noun) or (self._is_unreal(parent) and not definite)
        generic = noun == parent.subject_head and not definite and tree[noun].tag == "NNS"
        if (supposed or generic) and not is_set_off(tree, head):
            return
        later = [c for c in trailing(tree, noun) if c >= head or tree.relation(c) == "acl"]
        later += [c for c in tree.children(noun, "conj") if c > head]
        subject = nominal(tree, noun) - tree.subtree(head, *later) - parent.relation
        frames = parent.frames
        if is_set_off(tree, head):
            frames = [frame for frame in frames if frame.kind != "condition" and noun not in frame.words]
        frames = [frame for frame in frames if head not in frame.words]
        if tree[head].deprel == "acl:relcl":
            if is_finite(tree, head):
                yield from self.walk(Clause("relative", [head], noun, subject, frames=frames))
        elif tree[head].tag in ("VBN", "VBG") and not tree.children(head, "mark", "nsubj", "aux"):
            yield from self._participle("reduced", head, noun, subject, frames)

    def _participle(self, kind: str, head: int, noun: int, subject: Words, frames: list[Frame]) -> Iterator[Clause]:
        be = form_of_be(self.tree, noun)
        if any(token.tag == "VBD" for token in self.tree.tokens):
            be = {"is": "was", "are": "were"}[be]
        return self.walk(Clause(kind, [head], noun, set(subject), frames=frames, supplied=f"{be} {{}}"))
