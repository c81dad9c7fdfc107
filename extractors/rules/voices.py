"""Attribution that reaches a sentence from outside it: a speaker's label, or a quotation of many sentences."""

from bisect import bisect_right

from esr.record import Qualifier
from esr.text.lexicon import SPEECH
from esr.text.segment import quotations, speakers
from esr.tree import Document

from .frames import speech_tag
from .parts import qualifier, spans_of
from .phrases import phrase


class Voices:
    """Who is speaking at each place of a document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._speakers = speakers(document.text, document.sentences)
        self._quotations = quotations(document.text)
        self._starts = [start for start, _ in document.sentences]

    def at(self, sentence: int, offset: int, attributed: bool) -> list[Qualifier]:
        """The qualifiers of a statement at `offset`, which may have an attribution in its own sentence."""
        text, found = self._document.text, []
        if speaker := self._speakers[sentence]:
            found.append(qualifier(text, "speaker", [speaker]))
        if not attributed and (quotation := self._quotation(offset)):
            first, last = (bisect_right(self._starts, edge) - 1 for edge in (quotation[0], quotation[1] - 1))
            tags = (self._tag(number) for number in (last, first, first - 1) if number >= 0)
            opening = qualifier(text, "quotation", [(quotation[0], quotation[0] + 1)])
            found.append(next(filter(None, tags), opening))
        return found

    def _quotation(self, offset: int) -> tuple[int, int] | None:
        index = bisect_right(self._quotations, offset, key=lambda span: span[0]) - 1
        return self._quotations[index] if index >= 0 and offset < self._quotations[index][1] else None

    def _tag(self, sentence: int) -> Qualifier | None:
        """The sentence's "Smith said", if it has exactly one outside quotation marks."""
        tree = self._document.trees[sentence]
        verbs = [
            position
            for position, token in enumerate(tree.tokens)
            if token.lower in SPEECH and tree.children(position, "nsubj") and not self._quotation(token.start)
        ]
        if len(verbs) != 1:
            return None
        words = speech_tag(tree, verbs[0], phrase(tree, *tree.children(verbs[0], "nsubj")))
        return qualifier(self._document.text, "attribution", spans_of(tree, words))
