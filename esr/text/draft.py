"""Facts as sentences in the source's own words.

A draft is the rewriter's input, the measure of a choice's length, and the fallback when every rewrite fails
the check. It needs only the text and the spans, so it works for any extractor and after any pipe.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

from esr.record import Candidate, Evidence, Fact, Part, Qualifier, Record, Span
from esr.text.attribution import needs_attribution
from esr.text.lexicon import FIRST_AND_SECOND_PERSON, FUNCTION_WORDS, MODALS, word_set
from esr.text.polish import finish
from esr.text.terms import words

Attribution = Callable[[Fact, Qualifier], bool]

_RELATIVE = r"(?:\w+ )?(?:who|whom|which|that|where|whose)"
_LINK = r"and|but|yet|because|after|when|while|since|as|although|though|whereas"
_DEPENDENT_GAP = re.compile(rf"\W*(?:{_RELATIVE})?\W*", re.IGNORECASE)
_LINKING_GAP = re.compile(rf"\W*(?:(?:{_LINK})\W+)+(?:that\W+)?", re.IGNORECASE)
_AFTER_RELATIVE = re.compile(r"\b(?:who|which|that)\s+$", re.IGNORECASE)
_COORDINATOR = re.compile(r"\b(and|but|or)\W+(?:then\s+|also\s+)?$", re.IGNORECASE)
_THIRD_PERSON = {"am": "is", "'m": " is", "have": "has", "'ve": " has", "do": "does", "'ll": " will"}
_UNINFLECTED = (MODALS - {"'ll", "'d"}) | word_set("was had did got went saw made took came left bought")


@dataclass
class Draft:
    """One sentence of a summary, and the facts that it states."""

    text: str
    facts: list[Fact]

    @property
    def sentence(self) -> int:
        return self.facts[0].sentence

    @property
    def ids(self) -> list[int]:
        return [fact.id for fact in self.facts]


def offsets(spans: Iterable[Span]) -> set[int]:
    return {offset for start, end in spans for offset in range(start, end)}


def runs(positions: set[int]) -> list[Span]:
    members = ([p for _, p in run] for _, run in groupby(enumerate(sorted(positions)), lambda x: x[1] - x[0]))
    return [(run[0], run[-1] + 1) for run in members]


def drafts(record: Record, facts: Iterable[Fact], attribute: Attribution = needs_attribution) -> list[Draft]:
    """The facts as few sentences in the text's order, with no word said twice."""
    made: list[Draft] = []
    previous: list[Span] = []
    for _, members in groupby(sorted(facts, key=lambda fact: fact.sentence), lambda fact: fact.sentence):
        groups: list[_Group] = []
        for shape in sorted((_Shape(record, fact, attribute) for fact in members), key=_Shape.rank):
            if not any(group.absorb(shape) for group in groups):
                groups.append(_Group(record, shape))
        for group in sorted(groups, key=lambda group: group.main.start):
            made.append(Draft(finish(group.render(previous), record.settings.style), group.facts))
            previous = group.main.fact.subject.spans
    return made


def assemble(sentences: Iterable[tuple[str, list[int], str | None]], style: str) -> Candidate:
    """A summary from its sentences, each with its facts' ids and any reason for a fallback."""
    text, evidence = "", []
    for sentence, facts, fallback in sentences:
        if text:
            text += "; " if style == "headline" else " "
        evidence.append(Evidence((len(text), len(text) + len(sentence)), facts, fallback))
        text += sentence
    return Candidate(text, evidence)


class _Shape:
    """Where a fact's words stand in its sentence, and whether they read well in that order."""

    def __init__(self, record: Record, fact: Fact, attribute: Attribution) -> None:
        text, self.fact = record.text, fact
        low, high = record.sentence_span(fact.sentence)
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
        self.pauses = {end for _, end in object_ if end <= first}
        self.pauses |= {edge for q in self.frames if q.kind == "condition" for span in q.spans for edge in span}

    @staticmethod
    def _reports(text: str, start: int, end: int) -> bool:
        """A bare comma after the object: "It rained, Lee said", or "In May, it rained"."""
        return text[start:end].strip() == ","

    def rank(self) -> tuple[bool, int, int]:
        return self.dependent, min(self.words, default=self.start), -len(self.words)


def in_mid_sentence(text: str) -> str:
    """The text without the capital letter of a first word that is no name."""
    first = text.partition(" ")[0]
    return text[0].lower() + text[1:] if first.istitle() and first != "I" and first.lower() in FUNCTION_WORDS else text


def _is_quoted(text: str, part: Part) -> bool:
    return part.text.split() == " ".join(text[start:end] for start, end in part.spans).split()


class _Group:
    """Facts of one source sentence that can share a sentence of the summary."""

    def __init__(self, record: Record, main: _Shape) -> None:
        self.text, self.main, self.shapes = record.text, main, [main]
        self.words, self.pauses = set(main.words), set(main.pauses)
        self.joints: dict[int, str] = {}

    @property
    def facts(self) -> list[Fact]:
        return sorted((shape.fact for shape in self.shapes), key=lambda fact: fact.id)

    def absorb(self, shape: _Shape) -> bool:
        """Add a fact if the sentence stays grammatical and says no more than its facts do."""
        framed = offsets(span for known in self.shapes for q in known.frames for span in q.own_spans)
        new = {offset for offset in shape.words - self.words - framed if self.text[offset].isalnum()}
        if not shape.words or (new and (self.main.literal or not self._attach(shape, min(new), max(new) + 1))):
            return False
        if not self.main.literal:
            self.words |= shape.words
            self.pauses |= shape.pauses
        self.shapes.append(shape)
        return True

    def _attach(self, shape: _Shape, start: int, end: int) -> bool:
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
        if before is None:
            return shape.dependent and same_subject and not self.text[end : min(self.words)].strip(", ")
        if (_LINKING_GAP.fullmatch(gap) and not (shape.dependent and not same_subject)) or (
            shape.dependent and shape.words & self.words and _DEPENDENT_GAP.fullmatch(gap)
        ):
            self.joints[start] = gap
            self.pauses |= {end} if "," in gap else set()
            return True
        return False

    def render(self, previous_subject: list[Span]) -> str:
        frames = [q for shape in self.shapes for q in shape.frames]
        swaps = self._swaps(frames, previous_subject)
        sentence = self._literally(frames) if self.main.literal else self._in_order(frames, swaps)
        if "quotation" in self.main.marks:
            sentence = '"' + finish(sentence, "prose").strip('"“”') + '"'
        for frame in {q.text: q for shape in self.shapes for q in shape.outside}.values():
            if frame.kind != "comment":
                sentence = f"{sentence.rstrip('.')}, {in_mid_sentence(frame.text)}"
            elif frame.spans and frame.spans[0][0] < self.main.start:
                sentence = f"{frame.text.rstrip('.:')}: {in_mid_sentence(sentence)}"
            else:
                sentence = f"{sentence.rstrip('.')}; {in_mid_sentence(frame.text)}"
        speaker = self.main.marks.get("speaker")
        if speaker and (FIRST_AND_SECOND_PERSON.intersection(words(sentence)) or speaker.text not in sentence):
            sentence = f"{speaker.text}: {finish(sentence, 'prose')}"
        return sentence

    def _swaps(self, frames: list[Qualifier], previous_subject: list[Span]) -> dict[Span, str]:
        """Each pronoun to replace, unless the reader has just met its antecedent."""
        swaps: dict[Span, str] = {}
        parts: list[Part] = [*frames, *(part for shape in self.shapes for part in shape.fact.triple)]
        met = offsets(span for part in parts for span in part.own_spans)
        for part in sorted((part for part in parts if part.mention), key=lambda part: part.mention or (0, 0)):
            mention, antecedent = part.mention or (0, 0), offsets(part.antecedent)
            pronoun = self.text[slice(*mention)].lower()
            follows_on = pronoun in ("he", "she", "it", "they") and antecedent <= offsets(previous_subject)
            if antecedent <= met or (follows_on and "speaker" not in self.main.marks):
                continue
            name = " ".join(self.text[start:end] for start, end in part.antecedent)
            if pronoun == "i" and not self._agree(mention[1], swaps):
                continue
            swaps[mention] = re.sub(r"^(?:The|An?) ", "the ", name)
            met |= antecedent if pronoun not in ("i", "me") else set()
        return swaps

    def _agree(self, after: int, swaps: dict[Span, str]) -> bool:
        """Put the verb after "I" in the third person, if that is possible without knowing its forms."""
        match = re.compile(r"\s*(['’]?[a-z]+?)(?=n['’]t|\b)", re.IGNORECASE).match(self.text, after)
        verb = match[1].lower().replace("’", "'") if match else ""
        if match and verb in _THIRD_PERSON:
            swaps[match.span(1)] = _THIRD_PERSON[verb]
        return verb in _THIRD_PERSON or verb in _UNINFLECTED or (verb.endswith("ed") and verb != "need")

    def _in_order(self, frames: list[Qualifier], swaps: dict[Span, str]) -> str:
        tags = {q.own_spans[0][0] for q in frames if q.kind in ("attribution", "stance")}
        first = min(self.words)
        ends = {q.own_spans[-1][1]: q for q in frames if q.kind in ("attribution", "stance")}
        pieces, last = [], None
        for start, end in runs(self.words | offsets(span for q in frames for span in q.own_spans)):
            if last is not None:
                gap = self.text[last:start]
                tag = ends.get(last) if last <= first else None
                if start in self.joints:
                    gap = self.joints[start]
                elif tag and tag.text.lower().startswith("according"):
                    gap = ", "
                elif any(character.isalnum() for character in gap):
                    pause = (last in self.pauses or start in self.pauses) and "," in gap
                    gap = ", " if pause or (start in tags and start > first) else ": " if tag and ":" in gap else " "
                pieces.append(gap)
            for (low, high), name in sorted(swaps.items()):
                if start <= low and high <= end:
                    pieces += [self.text[start:low], name]
                    start = high
            piece = self.text[start:end]
            pieces.append(in_mid_sentence(piece) if pieces[-1:] in ([" "], [", "]) and last in ends else piece)
            last = end
        return "".join(pieces)

    def _literally(self, frames: list[Qualifier]) -> str:
        subject, relation, object_ = (in_mid_sentence(part.text) for part in self.main.fact.triple)
        before, after = "", ""
        for frame in {q.text: q for q in frames}.values():
            early = frame.own_spans[0][0] < self.main.start
            if frame.kind == "restriction" and early:
                subject += f" {frame.text}"
            elif frame.kind == "restriction":
                object_ += f" {frame.text}"
            elif early:
                pause = frame.kind == "condition" or frame.text.lower().startswith("according")
                before += f"{frame.text}{',' * pause} "
            else:
                after += f", {frame.text}"
        return f"{before}{subject} {relation} {object_}".strip() + after
