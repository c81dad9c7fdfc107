"""What the user's drops and avoided phrases rule out."""

from esr.record import Fact, Record, Span
from esr.text.lexicon import FUNCTION_WORDS
from esr.text.spans import offsets
from esr.text.terms import WORD, content_stems, fold, has_phrase, stem, words

_RESTATED = 0.7


class Bans:
    """The source words that a summary must not use, and the facts that would bring them back.

    The words particular to a dropped fact are those of its object, or of its relation if the object has none.
    """

    def __init__(self, record: Record) -> None:
        self._record = record
        self.dropped = [fact for fact in record.facts or [] if fact.drop]
        self.spans = [span for fact in self.dropped for span in self._particular(fact)]
        self.stems = {stem(fold(record.text[start:end])) for start, end in self.spans}
        self._offsets = offsets(self.spans)
        self._statements = [stems for fact in self.dropped if (stems := content_stems(fact.statement))]
        avoided = {stem(word) for phrase in record.settings.avoid for word in words(phrase)} - FUNCTION_WORDS
        if avoided:
            self.spans += [m.span() for m in WORD.finditer(record.text) if stem(fold(m[0])) in avoided]

    def _particular(self, fact: Fact) -> list[Span]:
        for part in (fact.object, fact.relation, fact.subject):
            found = (m for span in part.own_spans for m in WORD.finditer(self._record.text, *span))
            if spans := [match.span() for match in found if fold(match[0]) not in FUNCTION_WORDS]:
                return spans
        return fact.relation.spans

    def rules_out(self, fact: Fact) -> bool:
        if fact.drop:
            return True
        if not (self.dropped or self._record.settings.avoid):
            return False
        whole = " ".join(part.text for part in fact.parts)
        stems = content_stems(whole)
        return (
            any(has_phrase(whole, phrase) for phrase in self._record.settings.avoid)
            or not self._offsets.isdisjoint(offsets(span for part in fact.parts for span in part.own_spans))
            or any(len(stems & dropped) >= _RESTATED * len(dropped) for dropped in self._statements)
        )
