"""The extract stage: parse, run every extractor, refine, and number the facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from esr.combine import texts_of, unite
from esr.protocols import Extractor, Parser, Refiner
from esr.record import Fact, Part, Qualifier, Record, Span
from esr.tree import Document

WHOLE_SENTENCE = "sentence"
# The sentence is certainly true to itself, but it is no triple: it ranks below every real one.
_WHOLE_SENTENCE_CONFIDENCE = 0.0


@dataclass
class Counts:
    """How many facts the extractors found, and how many the refiners kept."""

    sentences: int = 0
    extracted: int = 0
    kept: int = 0

    def __str__(self) -> str:
        extracted, kept = (count / max(1, self.sentences) for count in (self.extracted, self.kept))
        return (
            f"{self.sentences:,} sentences; for each, {extracted:.2f} facts extracted and {kept:.2f} kept; "
            f"redundancy {1 - kept / extracted if extracted else 0:.1%}"
        )


@dataclass
class Extraction:
    parser: Parser
    extractors: Sequence[Extractor]
    refiners: Sequence[Refiner]
    counts: Counts = field(default_factory=Counts)

    def __call__(self, texts: Sequence[str]) -> list[tuple[list[Span], list[Fact]]]:
        documents = {document.text: document for document in self.parser.parse(list(dict.fromkeys(texts)))}
        return [(list(documents[text].sentences), self.facts(documents[text])) for text in texts]

    def fill(self, records: Sequence[Record]) -> None:
        """Give each record its sentences and facts. Each document of a combined record is read on its own."""
        found = iter(self([text for record in records for text in texts_of(record)]))
        for record in records:
            if record.documents:
                unite(record, [next(found) for _ in record.documents])
            else:
                record.sentences, record.facts = next(found)
            record.validate()

    def facts(self, document: Document) -> list[Fact]:
        facts = [fact for extractor in self.extractors for fact in extractor.extract(document)]
        self.counts.sentences += len(document.sentences)
        self.counts.extracted += len(facts)
        for refiner in self.refiners:
            facts = refiner.refine(document, facts)
        self.counts.kept += len(facts)
        facts += _whole_sentences(document, facts)
        facts.sort(key=lambda fact: (fact.sentence, (fact.relation.spans or fact.object.own_spans)[:1]))
        for number, fact in enumerate(facts):
            fact.id = number
        return facts


def _whole_sentences(document: Document, facts: list[Fact]) -> list[Fact]:
    """Each sentence that gave no fact with a verb of its own, as a fact."""
    text, covered, made = document.text, {f.sentence for f in facts if f.quotes_its_verb}, []
    for number, (body, label) in enumerate(zip(document.bodies, document.speakers)):
        if number not in covered:
            qualifiers = [Qualifier(text[slice(*label)], [label], kind="speaker")] if label else []
            if (quotation := document.quotation_at(body[0] + 1)) and (opening := quotation[0]) <= body[0]:
                qualifiers.append(Qualifier(text[opening], [(opening, opening + 1)], kind="quotation"))
            made.append(
                Fact(
                    id=0,
                    sentence=number,
                    subject=Part("", []),
                    relation=Part(" ".join(text[slice(*body)].split()), [body]),
                    object=Part("", []),
                    qualifiers=qualifiers,
                    extractors=[WHOLE_SENTENCE],
                    confidence=_WHOLE_SENTENCE_CONFIDENCE,
                )
            )
    return made
