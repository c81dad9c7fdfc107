"""Finding a sentence's clauses, each with its subject, verbs, arguments and frames."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from esr.text.lexicon import DENIALS, MODALS, RELATIVE_PRONOUNS, SPEECH, word_set
from esr.tree import Tree

from .frames import own_frames, speech_tag
from .parts import Frame
from .phrases import (
    Words,
    conjuncts,
    coordinators,
    is_aside,
    is_clause,
    is_negative,
    is_quantified,
    is_set_off,
    nominal,
    phrase,
    preposition,
    preposition_text,
    trailing,
)

_FINITE = ("VBD", "VBP", "VBZ", "MD")
_ARGUMENTS = ("obj", "iobj", "obl", "nmod", "xcomp", "ccomp", "advcl", "advmod", "dep", "appos")
# An adverbial clause after one of these is asserted; one after "before", "so that" or "as if" is not.
_ASSERTING = {*word_set("because after when while although though since as whereas where"), "even though", ""}
_CONNECTIVES = word_set(
    "however meanwhile moreover furthermore nevertheless nonetheless therefore thus so instead indeed "
    "additionally consequently hence anyway besides likewise"
)
_NEVER_HAPPENED = word_set("without instead rather except than unless until besides")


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


def find_clauses(tree: Tree) -> list[Clause]:
    """The clauses that the sentence asserts, given their frames."""
    if "clauses" not in tree.notes:
        finder = _Finder(tree)
        tree.notes["clauses"] = [clause for root in tree.roots for clause in finder.walk(Clause("main", [root]))]
    clauses: list[Clause] = tree.notes["clauses"]
    return clauses


def is_finite(tree: Tree, head: int) -> bool:
    return any(tree[p].tag in _FINITE for p in (head, *tree.children(head, "aux", "cop")))


def form_of_be(tree: Tree, noun: int) -> str:
    """The "is" that a sentence leaves out, agreeing with `noun`."""
    plural = (
        tree[noun].tag in ("NNS", "NNPS") or tree[noun].lower in ("they", "we", "you") or len(conjuncts(tree, noun)) > 1
    )
    return "are" if plural else "is"


def _is_supposed(tree: Tree, head: int) -> bool:
    """Whether a clause opens with "until", "unless" or "even where", wherever the parser has hung it."""
    opening = [tree[c].lower for c in sorted(tree.subtree(*tree.children(head, "mark", "advmod"))) if c < head]
    return not {"until", "unless"}.isdisjoint(opening) or opening[:2] in (["even", "where"], ["even", "when"])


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
        if outer := self._outer_clause(head):
            clause.frames = [*clause.frames, Frame("stance", outer)]
        inherited = clause.frames
        self._add_subject(clause)
        self._add_verbs(clause)
        followers = self._followers(clause)
        # A condition or source on one of several coordinated clauses may well be meant for all.
        holders = [*clause.verbs, *(f for f in followers if not tree.children(f, "nsubj"))]
        frames = {h: frame for holder in holders for h, frame in own_frames(tree, holder).items()}
        clause.frames = [*inherited, *(frame for frame in frames.values() if frame not in inherited)]
        self._add_arguments(clause, {*frames, *followers})
        opens = min(clause.relation) == 0 or tree[head].tag == "VB"  # An imperative, or "Went home early."
        if not _is_supposed(tree, head) and (clause.subject or (opens and clause.kind in ("main", "coordinate"))):
            yield clause
        for verb in clause.verbs:
            for child in tree.children(verb):
                if child in followers:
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

    def _outer_clause(self, head: int) -> Words:
        """The "The word is that" of "The word is that he left", which hangs from the inner verb."""
        tree = self.tree
        subjects, marks = tree.children(head, "nsubj", "csubj"), tree.children(head, "mark")
        copulas = [c for c in tree.children(head, "cop") if len(subjects) > 1 and c < subjects[-1] < head]
        return phrase(tree, subjects[0]) | {*copulas, *marks} if copulas else set()

    def _copulas(self, head: int) -> list[int]:
        """A predicate's own "is". A verb has none: in "the plan is to close" it is one of the verb's helpers."""
        outer = self._outer_clause(head)
        return [c for c in self.tree.children(head, "cop") if c not in outer and self.tree[head].upos != "VERB"]

    def _add_subject(self, clause: Clause) -> None:
        tree = self.tree
        subjects = tree.children(clause.head, "expl") or tree.children(clause.head, "nsubj", "csubj")
        if not subjects:
            return
        subject = subjects[-1 if self._outer_clause(clause.head) else 0]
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

    def _add_verbs(self, clause: Clause) -> None:
        tree, verb = self.tree, clause.head
        while True:
            group = {*tree.children(verb, "aux", "cop", "compound:prt")} - self._outer_clause(verb)
            if not self._copulas(verb):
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

    def _followers(self, clause: Clause) -> list[int]:
        """The coordinated clauses that are statements of their own."""
        tree, head = self.tree, clause.head
        members = [c for c in tree.children(head, "conj") if is_clause(tree, c) and c not in clause.verbs]
        if self.paired or not coordinators(tree, head).isdisjoint(("or", "nor")):
            return []
        if is_negative(tree, head) and any(not is_finite(tree, m) and not tree.children(m, "nsubj") for m in members):
            return []
        return members

    def _add_arguments(self, clause: Clause, taken: set[int]) -> None:
        tree = self.tree
        for verb in clause.verbs:
            copular = bool(self._copulas(verb))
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
                        relation in ("mark", "cc", "discourse", "vocative", "expl")
                        and tree[child].deprel != "cc:preconj"
                    )
                    if (
                        not outside
                        and not is_aside(tree, child)
                        and (relation != "punct" or child > max(clause.relation))
                    ):
                        clause.predicate |= phrase(tree, child)
                elif copular and relation in ("advmod", "obl") and max(clause.relation) < child < verb:
                    clause.predicate |= phrase(tree, child)
                elif relation in _ARGUMENTS and self._is_argument(clause, child):
                    clause.arguments.append(child)
            if copular:
                clause.predicate.add(verb)
        clause.arguments.sort()

    def _is_argument(self, clause: Clause, child: int) -> bool:
        tree = self.tree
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
        return clause.negative or not (self._is_asserted(child) and self._stands_apart(child))

    def _stands_apart(self, adverbial: int) -> bool:
        tree = self.tree
        return is_set_off(tree, adverbial) or (
            adverbial < tree[adverbial].head and bool(tree.children(adverbial, "nsubj"))
        )

    def _is_asserted(self, adverbial: int) -> bool:
        tree = self.tree
        if tree.relation(adverbial) != "advcl" or not is_clause(tree, adverbial):
            return False
        if _is_supposed(tree, adverbial):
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
            self._is_asserted(child)
            and (not parent.negative or self._stands_apart(child))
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
            or (is_finite(self.tree, adverbial) and self._stands_apart(adverbial))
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
