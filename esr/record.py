"""The record that flows through every stage. docs/record.md describes its JSON form."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Struct, field

from esr.errors import RecordError

FORMAT = 1

Span: TypeAlias = tuple[int, int]
Style: TypeAlias = Literal["prose", "headline"]
Preset: TypeAlias = Literal["default", "paper"]
Quality: TypeAlias = Literal["default", "best"]
Decoding: TypeAlias = Literal["beam", "diverse", "nucleus", "mix"]
CheckMode: TypeAlias = Literal["reject", "flag", "off"]


class Settings(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What later stages need to know. `words` is a hard ceiling."""

    style: Style
    words: Annotated[int, msgspec.Meta(ge=1)] | None
    preset: Preset = "default"
    quality: Quality = "default"
    check: CheckMode = "reject"
    focus: str | None = None
    keep: list[str] = []
    avoid: list[str] = []
    candidates: Annotated[int, msgspec.Meta(ge=1, le=100)] | None = None
    decoding: Decoding = "beam"
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 0


class Part(Struct, omit_defaults=True):
    """Words of a fact, and where they stand in the text.

    A resolved pronoun has its antecedent's text and spans, and its own span as `mention`.
    """

    text: str
    spans: list[Span]
    mention: Span | None = None

    @property
    def antecedent(self) -> list[Span]:
        """The spans that stand in for the pronoun."""
        return [span for span in self.spans if self.mention and span[1] <= self.mention[0]]

    @property
    def own_spans(self) -> list[Span]:
        """The spans as the sentence has them: with the pronoun, and without its antecedent."""
        return [self.mention, *self.spans[len(self.antecedent) :]] if self.mention else self.spans


class Qualifier(Part, kw_only=True, omit_defaults=True):
    """What a fact must be read with: who says it, under what condition, under which verb."""

    kind: str


class Fact(Struct, kw_only=True, omit_defaults=True):
    """One statement of the text. `sentence` is a position in the record's `sentences`.

    `echoes` are the sentences of other documents that state it too.
    """

    id: int
    sentence: int
    subject: Part
    relation: Part
    object: Part
    qualifiers: list[Qualifier] = field(default_factory=lambda: [])  # noqa: PIE807 (a lambda is never omitted)
    extractors: list[str] = field(default_factory=lambda: [])  # noqa: PIE807
    confidence: float
    echoes: list[int] = []
    score: float | None = None
    selected: bool | None = None
    pin: bool = False
    drop: bool = False

    @property
    def triple(self) -> tuple[Part, Part, Part]:
        return self.subject, self.relation, self.object

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.triple, *self.qualifiers)

    @property
    def quotes_its_verb(self) -> bool:
        """Whether the relation is all source words, and not a supplied "is" as for an apposition or a participle."""
        spans = self.relation.spans
        return bool(spans) and len(self.relation.text) < sum(end - start + 1 for start, end in spans)

    @property
    def statement(self) -> str:
        """Subject, relation and object as one string, without the qualifiers."""
        return " ".join(part.text for part in self.triple if part.text)

    def __str__(self) -> str:
        qualifiers = "".join(f" [{q.kind}: {q.text}]" for q in self.qualifiers)
        return f"({'; '.join(part.text for part in self.triple)}){qualifiers}"


class Evidence(Struct, omit_defaults=True):
    """The facts behind the sentence at `span` of a summary, and why it is in the source's words if it is."""

    span: Span
    facts: list[int]
    fallback: str | None
    documents: list[str] = []


class Problem(Struct):
    """Something at `span` of a summary that the source does not support."""

    kind: str
    span: Span
    message: str


class Candidate(Struct, omit_defaults=True):
    """A whole summary that competes for the record's `summary`."""

    text: str
    evidence: list[Evidence] | None = None
    likelihood: float | None = None
    problems: list[Problem] | None = None
    features: dict[str, float] | None = None
    score: float | None = None
    repaired: bool = False
    support: float | None = None
    aligned: bool = False


class Length(Struct, omit_defaults=True):
    """What a selector asks of the chooser: so many words, each worth at least `price`.

    With `sentences`, they come from only that many of the text's sentences.
    """

    words: int
    price: float
    sentences: int | None = None


class Source(Struct):
    """One of the documents that a combined record's text is made of."""

    name: str
    span: Span


class Figure(Struct):
    """A figure at `span` of the text, in its sentence and document."""

    text: str
    span: Span
    sentence: int
    document: str


class Conflict(Struct):
    """Figures that differ, though their documents give them for the same thing."""

    figures: list[Figure]


class Record(Struct, kw_only=True, omit_defaults=True):
    """A text and what the stages have made of it so far. A field is None until its stage has run."""

    format: int
    id: str | int
    text: str
    settings: Settings
    documents: list[Source] | None = None
    sentences: list[Span] | None = None
    facts: list[Fact] | None = None
    conflicts: list[Conflict] | None = None
    length: Length | None = None
    candidates: list[Candidate] | None = None
    summary: str | None = None
    evidence: list[Evidence] | None = None
    fallback: bool | None = None
    faithful: bool | None = None
    support: float | None = None
    problems: list[Problem] | None = None
    error: str | None = None
    meta: dict[str, Any]

    @classmethod
    def new(cls, text: str, id: str | int = 0, meta: dict[str, Any] | None = None) -> "Record":
        return cls(format=FORMAT, id=id, text=text, settings=Settings("prose", None), meta=meta or {})

    @property
    def selected(self) -> list[Fact]:
        return [fact for fact in self.facts or [] if fact.selected]

    def facts_behind(self, evidence: Evidence) -> list[Fact]:
        return [fact for fact in self.facts or [] if fact.id in evidence.facts]

    def sentence_span(self, number: int) -> Span:
        return (self.sentences or [])[number]

    def sentence_text(self, number: int) -> str:
        return self.text[slice(*self.sentence_span(number))]

    def document_of(self, sentence: int) -> int:
        """The position in `documents` of the one that holds a sentence; 0 in a record of one text."""
        return max(0, bisect_right(self.documents or [], self.sentence_span(sentence)[0], key=lambda d: d.span[0]) - 1)

    def documents_stating(self, facts: Iterable[Fact]) -> list[str]:
        """The names of the documents that state all of the facts. None has a name in a record of one text."""
        holders = [{self.document_of(number) for number in (fact.sentence, *fact.echoes)} for fact in facts]
        if not (self.documents and holders):
            return []
        return [self.documents[n].name for n in sorted(set.intersection(*holders) or set().union(*holders))]

    def explained(self) -> Iterator[tuple[str, list[Fact]]]:
        """Each sentence of the summary with the facts behind it."""
        for evidence in self.evidence or []:
            yield (self.summary or "")[slice(*evidence.span)], self.facts_behind(evidence)

    def adopt(self, candidate: Candidate) -> None:
        """Make `candidate` the summary."""
        self.summary, self.evidence = candidate.text, candidate.evidence
        self.fallback = any(evidence.fallback for evidence in candidate.evidence or [])
        for evidence in (self.evidence or []) if self.documents else []:
            evidence.documents = self.documents_stating(self.facts_behind(evidence))

    def offer(self, summary: str) -> None:
        """Take a summary from elsewhere, to be checked."""
        self.summary, self.evidence, self.fallback, self.candidates = summary, None, None, None

    def validate(self) -> None:
        """Refuse references that point nowhere, as an edit or a plug-in can leave them."""
        sentences = self.sentences or []
        spans = [*sentences, *(document.span for document in self.documents or [])]
        for fact in self.facts or []:
            for number in (fact.sentence, *fact.echoes):
                if not 0 <= number < len(sentences):
                    raise RecordError(f"Fact {fact.id} names sentence {number}, which the record lacks.")
            if fact.pin and fact.drop:
                raise RecordError(f"Fact {fact.id} is both pinned and dropped.")
            spans += [span for part in fact.parts for span in (*part.spans, *part.own_spans)]
        for figure in (figure for conflict in self.conflicts or [] for figure in conflict.figures):
            if not 0 <= figure.sentence < len(sentences):
                raise RecordError(f"The figure {figure.text} names sentence {figure.sentence}, which the record lacks.")
            spans.append(figure.span)
        for start, end in spans:
            if not 0 <= start < end <= len(self.text):
                raise RecordError(f"The span [{start}, {end}] is not inside the text. Was the text edited?")
        if len({fact.id for fact in self.facts or []}) < len(self.facts or []):
            raise RecordError("Two facts have the same id.")

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def _repr_html_(self) -> str:
        from esr.web.evidence import notebook

        return notebook(self)
