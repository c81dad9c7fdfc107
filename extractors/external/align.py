"""From another system's triples, which are only strings, to facts with spans."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from esr.record import Fact, Part, Qualifier, Span
from esr.text.spans import offsets
from esr.tree import Document

from ..matching import squeeze
from ..rules.clause import ClauseExtractor


class Triple(NamedTuple):
    """A word in square brackets is one that the system supplied. `qualifiers` pairs kinds with texts."""

    subject: str
    relation: str
    object: str
    confidence: float
    qualifiers: tuple[tuple[str, str], ...] = ()


class _Sentence:
    def __init__(self, text: str, span: Span) -> None:
        self._text = text
        squeezed, self._places = squeeze(text, *span)
        self._squeezed = "".join(character.lower()[0] for character in squeezed)

    def _occurrences(self, words: list[str]) -> Iterator[Span]:
        wanted = "".join(character.lower()[0] for character in squeeze(" ".join(words))[0])
        position = self._squeezed.find(wanted) if wanted else -1
        while position >= 0:
            start, end = self._places[position], self._places[position + len(wanted) - 1] + 1
            clitic = wanted.startswith("n't") or self._text[end : end + 3] in ("n't", "n’t")
            if clitic or not (self._inside_word(start) or self._inside_word(end)):
                yield start, end
            position = self._squeezed.find(wanted, position + 1)

    def _inside_word(self, offset: int) -> bool:
        return offset > 0 and len(pair := self._text[offset - 1 : offset + 1]) == 2 and pair.isalnum()

    def part(self, phrase: str, near: int, taken: set[int]) -> Part:
        """The phrase as its longest runs in the sentence, each the occurrence nearest to the one before."""
        words, pieces, spans = phrase.split(), [], []
        while words:
            for size in range(len(words), 0, -1):
                if found := [span for span in self._occurrences(words[:size]) if span[0] not in taken]:
                    start, end = min(found, key=lambda span: min(abs(span[0] - near), abs(span[1] - near)))
                    spans.append((start, end))
                    pieces.append(" ".join(self._text[start:end].split()))
                    near = end
                    break
            else:
                pieces.append(words[0].strip("[]"))
            words = words[size:]
        taken |= offsets(spans)
        return Part(" ".join(pieces), spans)


class Aligner:
    """Aligns triples to a document. A triple also gets the qualifiers that our rules find for its verb."""

    def __init__(self, name: str, document: Document) -> None:
        self._name, self._document = name, document
        self._framed = [fact for fact in ClauseExtractor().extract(document) if fact.qualifiers]

    def facts(self, span: Span, triples: Iterable[Triple]) -> Iterator[Fact]:
        sentence = _Sentence(self._document.text, span)
        for triple in triples:
            # The object is the longest part and the least likely to repeat, so the others are placed from it.
            taken: set[int] = set()
            object_ = sentence.part(triple.object, span[1], taken)
            relation = sentence.part(triple.relation, object_.spans[0][0] if object_.spans else span[0], taken)
            anchor = (relation.spans or object_.spans or [span])[0][0]
            subject = sentence.part(triple.subject, anchor, taken)
            if not (subject.spans or object_.spans):
                continue
            frames = ((kind, sentence.part(text, span[0], set())) for kind, text in triple.qualifiers)
            yield Fact(
                id=0,
                sentence=max(0, bisect_right(self._document.sentences, anchor, key=lambda s: s[0]) - 1),
                subject=subject,
                relation=relation,
                object=object_,
                qualifiers=self._own_qualifiers(relation)
                or [Qualifier(p.text, p.spans, kind=k) for k, p in frames if p.spans],
                extractors=[self._name],
                confidence=triple.confidence,
            )

    def _own_qualifiers(self, relation: Part) -> list[Qualifier]:
        words = offsets(relation.spans)
        return next((f.qualifiers for f in self._framed if words & offsets(f.relation.spans)), [])
