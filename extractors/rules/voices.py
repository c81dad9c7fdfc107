"""Attribution that reaches a sentence from outside it: a speaker's label, or a quotation of many sentences."""

from bisect import bisect_left, bisect_right

from esr.record import Qualifier
from esr.text.lexicon import SPEECH
from esr.tree import Document

from .frames import speech_tag
from .parts import qualifier, spans_of
from .phrases import phrase


def voices(document: Document, sentence: int, offset: int, attributed: bool) -> list[Qualifier]:
    """The qualifiers of a statement at `offset`, which may have an attribution in its own sentence."""
    text, found = document.text, []
    if speaker := document.speakers[sentence]:
        found.append(qualifier(text, "speaker", [speaker]))
    if not attributed and (quotation := document.quotation_at(offset)):
        edges = (quotation[0], quotation[1] - 1)
        first, last = (max(0, bisect_right(document.sentences, edge, key=lambda span: span[0]) - 1) for edge in edges)
        quoted = (token for token in document.trees[first].tokens if quotation[0] <= token.start < quotation[1])
        if first == last and all(token.upos not in ("VERB", "AUX") for token in quoted):
            return found  # A title or a nickname is nobody's statement.
        place = bisect_left(document.content, first)
        tags = (_tag(document, number) for number in (last, first, *document.content[max(0, place - 1) : place]))
        found.append(next(filter(None, tags), qualifier(text, "quotation", [(quotation[0], quotation[0] + 1)])))
    return found


def _tag(document: Document, sentence: int) -> Qualifier | None:
    """The sentence's "Smith said", if it has exactly one outside quotation marks."""
    tree = document.trees[sentence]
    verbs = [
        position
        for position, token in enumerate(tree.tokens)
        if token.lower in SPEECH and tree.children(position, "nsubj") and not document.quotation_at(token.start)
    ]
    if len(verbs) != 1:
        return None
    words = speech_tag(tree, verbs[0], phrase(tree, *tree.children(verbs[0], "nsubj")))
    return qualifier(document.text, "attribution", spans_of(tree, words))
