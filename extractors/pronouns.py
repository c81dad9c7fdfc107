"""Resolving pronouns, bare surnames and "the company", where only one antecedent is possible."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from esr.protocols import Plain
from esr.record import Fact, Part, Span
from esr.text.lexicon import MONTHS, SPEECH, WEEKDAYS, verb_forms, word_set
from esr.tree import Document, Tree

from .rules.parts import part, spans_of
from .rules.phrases import conjuncts, core, preposition_text

P = TypeVar("P", bound=Part)

_GENDERS = {"he": "male", "him": "male", "his": "male", "she": "female", "her": "female"}
_MALE = word_set("mr mr. sir lord king prince man boy father son husband brother spokesman chairman actor")
_FEMALE = word_set(
    "mrs mrs. ms ms. miss dame lady queen princess woman girl mother daughter wife sister spokeswoman actress"
)
_PEOPLE = (
    _MALE
    | _FEMALE
    | word_set(
        "person child baby teenager teen student teacher doctor nurse patient driver officer official suspect victim "
        "friend lawyer judge president minister leader manager chief coach player worker owner witness neighbor "
        "neighbour boss colleague partner author singer star soldier pilot passenger customer client guard"
    )
)
_COMPANIES = word_set("company firm")
_COMPANY_ENDINGS = word_set("inc inc. corp corp. co co. ltd ltd. plc llc ag sa nv group holdings corporation")
_PLACES = word_set("in at near into across")
_IMPERSONAL = verb_forms(
    "happen occur seem appear look remain take/took/taken cost rain snow depend matter mean/meant become/became "
    "come/came hurt help turn feel/felt"
)
_LOOK_BACK = 4
_MOST_MENTIONS = 200


class _Mention(Struct):
    """A noun phrase that a pronoun could stand for. `kind` is person, name (of anything) or thing."""

    sentence: int
    head: int
    spans: list[Span]
    words: set[str]
    kind: str
    plural: bool
    subject: bool
    gender: str | None = None


class PronounResolver(Plain):
    def refine(self, document: Document, facts: list[Fact]) -> list[Fact]:
        links = _Links(document).found

        def resolved(piece: P) -> P:
            if piece.mention or not piece.spans or piece.spans[0][0] not in links:
                return piece
            (start, end), (mention_end, antecedent) = piece.spans[0], links[piece.spans[0][0]]
            if mention_end > end:
                return piece
            gap = len(document.text[mention_end:end]) - len(document.text[mention_end:end].lstrip())
            spans = [*antecedent, *([(mention_end + gap, end)] if mention_end < end else []), *piece.spans[1:]]
            if any(span[1] <= start for span in spans[len(antecedent) :]):
                return piece
            return replace(piece, text=part(document.text, spans).text, spans=spans, mention=(start, mention_end))

        return [
            replace(
                fact,
                subject=resolved(fact.subject),
                object=resolved(fact.object),
                qualifiers=[resolved(q) if q.kind in ("attribution", "stance") else q for q in fact.qualifiers],
            )
            for fact in facts
        ]


class _Links:
    """One pass over a document. `found` maps a mention's start to its end and its antecedent's spans."""

    def __init__(self, document: Document) -> None:
        self.found: dict[int, tuple[int, list[Span]]] = {}
        self._recent: list[_Mention] = []
        self._people: dict[str, _Mention] = {}
        self._full_names: dict[str, dict[str, Span]] = {}
        # A byline or caption brings in nobody, and puts no distance between two sentences.
        for number, sentence in enumerate(document.content):
            tree, speaker = document.trees[sentence], document.speakers[sentence]
            self._recent = [m for m in self._recent if m.sentence >= number - _LOOK_BACK][-_MOST_MENTIONS:]
            for position, token in enumerate(tree.tokens):
                if token.upos not in ("NOUN", "PROPN", "PRON"):
                    continue
                quoted = document.quotation_at(token.start) is not None
                if speaker and token.lower in ("i", "me") and not quoted:
                    self.found[token.start] = token.end, [speaker]
                elif not speaker:
                    self._visit(tree, number, position, quoted)
                    if token.upos == "PROPN" and not quoted:
                        self._name(tree, position)

    def _name(self, tree: Tree, head: int) -> None:
        """Note a person's full name, or link a surname to the only full name that ends in it."""
        token, rest = tree[head], tree.children(head, "flat")
        if tree.children(head, "det") or token.deprel == "flat":
            return
        if rest and rest == [*range(head + 1, rest[-1] + 1)] and token.lower not in _PEOPLE:
            name = " ".join(tree[p].text for p in (head, *rest))
            self._full_names.setdefault(tree[rest[-1]].text, {}).setdefault(name, (token.start, tree[rest[-1]].end))
        is_bare = tree.relation(head) in ("nsubj", "obj") and min(tree.subtree(head)) == head and not rest
        if is_bare and len(known := self._full_names.get(token.text, {})) == 1:
            self.found[token.start] = token.end, [*known.values()]

    def _visit(self, tree: Tree, number: int, position: int, quoted: bool) -> None:
        token = tree[position]
        phrase = [tree[p].lower for p in sorted(core(tree, position))] if token.lower in _COMPANIES else []
        the_company = phrase == ["the", token.lower]
        if token.lower in ("he", "him", "she", "her", "it", "they") or the_company:
            if token.deprel in ("nmod:poss", "expl"):
                return
            antecedent = None if quoted else self._antecedent(tree, number, position)
            subject = tree.relation(position) == "nsubj"
            if antecedent:
                self.found[tree[position - the_company].start] = token.end, antecedent.spans
                antecedent.gender = _GENDERS.get(token.lower, antecedent.gender)
                self._recent.append(replace(antecedent, sentence=number, head=position, subject=subject))
            elif token.lower in _GENDERS and not quoted:  # Somebody unknown, who competes for the next pronoun.
                self._recent.append(
                    _Mention(number, position, [], set(), "person", False, subject, _GENDERS[token.lower])
                )
        elif (
            token.upos in ("NOUN", "PROPN")
            and tree.relation(position) not in ("compound", "flat", "appos", "amod")
            and token.deprel != "nmod:desc"
        ):
            self._recent += self._mention(tree, number, position)

    def _mention(self, tree: Tree, number: int, head: int) -> Iterator[_Mention]:
        if tree[head].lower in WEEKDAYS | MONTHS:
            return
        words = core(tree, head) - tree.subtree(*tree.children(head, "conj"))
        named = next(
            (c for c in tree.children(head, "appos") if tree[c].upos == "PROPN" and tree[head].upos == "NOUN"), head
        )
        lower = {tree[p].lower for p in words}
        name = {named, *tree.children(named, "flat")}
        gender = "male" if lower & _MALE else "female" if lower & _FEMALE else None
        kind = "person" if tree[head].lower in _PEOPLE else "thing"
        if tree[named].upos == "PROPN":
            known = self._people.get(tree[max(name)].lower)
            titled = any(
                tree[c].lower in _PEOPLE or (tree[c].text.istitle() and tree[c].deprel == "nmod:desc" and c < named)
                for c in tree.children(named)
            )
            person = (len(name) > 1 or known or titled or kind == "person") and not lower & _COMPANY_ENDINGS
            kind = "person" if person else "thing" if preposition_text(tree, head) in _PLACES else "name"
            gender = gender or (known.gender if known else None)
            if person:
                words = {*range(named, max(name) + 1)} | {
                    c for c in tree.children(named) if c == named - 1 and len(name) == 1 and tree[c].upos == "PROPN"
                }
            elif named != head:
                words = core(tree, named)
        plural = (tree[head].tag in ("NNS", "NNPS") and tree[named].upos != "PROPN") or len(conjuncts(tree, head)) > 1
        if len(conjuncts(tree, head)) > 1:
            yield _Mention(number, head, [], lower, kind, False, False, gender)
            words = core(tree, head)
        mention = _Mention(
            number,
            head,
            spans_of(tree, words),
            {tree[p].lower for p in name},
            kind,
            plural,
            tree.relation(head) == "nsubj",
            gender,
        )
        if kind == "person" and tree[named].upos == "PROPN":
            self._people.setdefault(tree[max(name)].lower, mention)
        yield mention

    def _antecedent(self, tree: Tree, number: int, position: int) -> _Mention | None:
        word, verb = tree[position].lower, tree[position].head
        if verb < 0:
            return None
        # "Ann thanked her" is not about Ann.
        pool = [m for m in self._recent if m.sentence < number or tree[m.head].head != verb or not m.subject]
        if word in _GENDERS:
            fitting = [m for m in pool if m.kind != "thing" and not m.plural and m.gender in (None, _GENDERS[word])]
            latest = max((m.sentence for m in fitting if m.kind == "person" or m.subject), default=number)
            near = [m for m in fitting if m.sentence >= min(latest, number - 1)]
            people = [m for m in near if m.kind == "person" or m.subject]
            if tree.relation(position) != "nsubj" and len(near) > len(people):
                return None
            return _only(people) if any(m.kind == "person" for m in people) or len(people) == len(near) else None
        if word in _COMPANIES:
            names = [m for m in pool if m.kind == "name" or m.words & _COMPANY_ENDINGS]
            return _only(names) if any(m.subject for m in names) else None
        if tree.relation(position) != "nsubj":
            return None
        # "Acme said it will close the plant": the speaker, if the clause is something that a speaker can do.
        clause = verb if tree.relation(verb) != "conj" else tree[verb].head
        acts = (
            tree[verb].upos == "VERB" and tree[position].deprel == "nsubj" and bool(tree.children(verb, "obj", "xcomp"))
        )
        intends = tree[verb].upos == "VERB" and tree[position].deprel == "nsubj" and tree[verb].lower not in _IMPERSONAL
        if tree.relation(clause) == "ccomp" and tree[tree[clause].head].lower in SPEECH and intends:
            speaker = [m for m in pool if m.sentence == number and m.subject and tree[m.head].head == tree[clause].head]
            if (
                speaker
                and speaker[-1].plural == (word == "they")
                and ((word == "they" and acts) or speaker[-1].kind == "name")
            ):
                return _only(speaker[-1:])
        near = [m for m in pool if m.sentence >= number - 1 and m.plural == (word == "they")]
        near = [m for m in near if word == "they" or m.kind != "person"]
        if any(m.subject for m in near) and (word == "they" or not tree.children(verb, "ccomp", "csubj", "advcl")):
            return _only(near) if word == "they" or acts else None
        return None


def _only(mentions: list[_Mention]) -> _Mention | None:
    """The fullest mention, if all are of one and the same thing."""
    if not mentions:
        return None
    fullest = max(reversed(mentions), key=lambda mention: len(mention.words))
    return fullest if all(m.spans and m.words <= fullest.words for m in mentions) else None
