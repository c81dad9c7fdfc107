"""Which facts of a source sentence can be stated in one sentence, in the source's order."""

import re
from collections.abc import Callable, Iterable

from esr.record import Fact, Part, Qualifier, Record
from esr.text.spans import offsets

Attribution = Callable[[Fact, Qualifier], bool]

_RELATIVE = r"(?:\w+ )?(?:who|whom|which|that|where|whose)"
_LINK = r"and|but|yet|because|after|when|while|since|as|although|though|whereas"
_DEPENDENT_GAP = re.compile(rf"\W*(?:{_RELATIVE})?\W*", re.IGNORECASE)
_LINKING_GAP = re.compile(rf"\W*(?:{_LINK})\W+(?:that\W+)?", re.IGNORECASE)
_AFTER_RELATIVE = re.compile(r"\b(?:who|which|that)\s+$", re.IGNORECASE)
_COMMA = re.compile(r",(?!\d)")
_COORDINATOR = re.compile(r"\b(and|but|or)\W+(?:then\s+|also\s+)?$", re.IGNORECASE)


def group(record: Record, facts: Iterable[Fact], attribute: Attribution) -> list["Group"]:
    """One sentence's facts in as few groups as read well, in the order of their verbs."""
    shapes = [Shape(record, fact, attribute) for fact in facts]
    groups: list[Group] = []
    # A group grows to the right, from its first main clause. A fact that another holds whole adds nothing.
    for shape in sorted(shapes, key=lambda s: (s.dependent, any(s.words < other.words for other in shapes), s.place)):
        if not any(known.absorb(shape) for known in groups):
            groups.append(Group(record, shape))
    return sorted(groups, key=lambda known: known.main.start)


class Shape:
    """Where a fact's words stand in its sentence, and whether they read well in that order."""

    def __init__(self, record: Record, fact: Fact, attribute: Attribution) -> None:
        text, self.fact = record.text, fact
        low, high = self.sentence = record.sentence_span(fact.sentence)
        kept = [q for q in fact.qualifiers if q.kind != "attribution" or attribute(fact, q)]
        self.marks = {q.kind: q for q in kept if q.kind in ("speaker", "quotation")}
        frames = [q for q in kept if q.kind not in self.marks]
        self.frames = [q for q in frames if q.spans and low <= q.own_spans[0][0] < high]
        self.outside = [q for q in frames if q not in self.frames]
        subject, relation, object_ = (part.own_spans for part in fact.triple)
        restrictions = [span for q in self.frames if q.kind == "restriction" for span in q.spans]
        self.subject, self.relation = offsets(subject), offsets(relation)
        self.words = offsets([*subject, *relation, *object_, *restrictions])
        self.start = (relation or object_ or subject or [(low, low)])[0][0]
        first = (subject or relation or [(low, low)])[0][0]
        # "the match, which he lost" has its object first, and "Lee, a nurse" has no verb to quote.
        displaced = (
            bool(subject and object_)
            and object_[0][1] <= first
            and bool(re.fullmatch(rf",?\s+(?:{_RELATIVE}\s+)?", text[object_[0][1] : first]))
            and not self._reports(text, object_[0][1], first)
        )
        self.literal = displaced or not self.words or any(not _is_quoted(text, part) for part in fact.triple)
        self.dependent = self.literal or bool(_AFTER_RELATIVE.search(text, max(low, self.start - 8), self.start))
        self.displaced, self.place = displaced, (first, max(self.relation, default=self.start))
        self.pauses = {end for _, end in object_ if end <= first}
        self.pauses |= {edge for q in self.frames if q.kind == "condition" for span in q.spans for edge in span}
        if subject and len(_COMMA.findall(fact.subject.text)) % 2 and " and " not in fact.subject.text:
            self.pauses.add(subject[-1][1])  # It closes the aside of "A nurse, Ann Lee".

    @staticmethod
    def _reports(text: str, start: int, end: int) -> bool:
        """A bare comma after the object: "It rained, Lee said", or "In May, it rained"."""
        return text[start:end].strip() == ","


def _is_quoted(text: str, part: Part) -> bool:
    return part.text.split() == " ".join(text[start:end] for start, end in part.spans).split()


class Group:
    """Facts of one source sentence that can share a sentence of the summary."""

    def __init__(self, record: Record, main: Shape) -> None:
        self.text, self.main, self.shapes = record.text, main, [main]
        self.words, self.pauses = set(main.words), set(main.pauses)
        self.joints: dict[int, str] = {}

    @property
    def facts(self) -> list[Fact]:
        return sorted((shape.fact for shape in self.shapes), key=lambda fact: fact.id)

    @property
    def stated(self) -> set[int]:
        """The offsets of the facts' words, and of their qualifiers in this sentence."""
        return self.words | offsets(span for shape in self.shapes for q in shape.frames for span in q.own_spans)

    def absorb(self, shape: Shape) -> bool:
        """Add a fact if the sentence stays grammatical and says no more than its facts do."""
        new = {offset for offset in shape.words - self.stated if self.text[offset].isalnum()}
        if not shape.words or (new and (self.main.literal or not self._attach(shape, min(new), max(new) + 1))):
            return False
        if not self.main.literal:
            self.words |= shape.words
            self.pauses |= shape.pauses
        self.shapes.append(shape)
        return True

    def _attach(self, shape: Shape, start: int, end: int) -> bool:
        while start - 1 in shape.words and start - 1 not in self.words and not self.text[start - 1].isspace():
            start -= 1  # "$" or an opening quotation mark
        before = max((offset for offset in self.words if offset < start), default=None)
        gap = "" if before is None else self.text[before + 1 : start]
        same_subject = bool(shape.subject & self.words) or not shape.subject
        same_verb = any(shape.relation & known.relation for known in self.shapes) or (
            bool(shape.relation) and shape.relation <= self.words
        )
        coordinator = _COORDINATOR.search(gap)
        if before is not None and coordinator and (shape.subject & self.main.subject or same_verb):
            if before not in shape.words:
                self.joints[start] = f" {coordinator[1]} "
            return True
        if same_verb:
            return True
        if shape.subject and shape.subject == self.main.subject and not shape.dependent and gap.rstrip().endswith(","):
            self.joints[start] = " and "  # The middle verb of "came, saw and conquered".
            return True
        if before is None:
            return shape.dependent and same_subject and not self.text[end : min(self.words)].strip(", ")
        if (_LINKING_GAP.fullmatch(gap) and not (shape.dependent and not same_subject)) or (
            shape.dependent and shape.words & self.words and _DEPENDENT_GAP.fullmatch(gap)
        ):
            self.joints[start] = gap
            self.pauses |= {end} if "," in gap else set()
            return True
        return False
