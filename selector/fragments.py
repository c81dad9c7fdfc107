"""Which drafts are no whole statement, whatever stands around them."""

import re

from esr.extraction import WHOLE_SENTENCE
from esr.record import Fact, Record
from esr.text.draft import Draft
from esr.text.lexicon import OPEN_ENDINGS, SPEECH, word_set
from esr.text.terms import count_words, unwrap, words

from .cuts import is_badly_cut, stops_short

_CONCESSION = re.compile(r"\b(?:although|though|even (?:where|when)|whereas)\s+$", re.IGNORECASE)
_SUBORDINATOR = re.compile(rf"{_CONCESSION.pattern}|\b(?:as|when|while|whilst)\s+$", re.IGNORECASE)
_HYPHENED = re.compile(r"(?<=\w-)")
_PARTICIPLE = re.compile(r"\w+ (?:\w+ly )?\w+ing\b")
_RESTRICTIVE = re.compile(r"\w\s+(?:(?:who|which|that)\s+)?$")
_UNFINISHED = OPEN_ENDINGS | word_set("what how why who which")
_ANNOUNCING = re.compile(r"\b(?:comprising|as follows|the following)\W*$")
_LONE_MODIFIER = re.compile(r"\ban? \w+(?:-\w+)+(?<!-old)(?=\W*$)")
_SIGNPOST = re.compile(
    r"(?:Figure|Fig\.|FIG\.|Table|Section|Appendix|Chapter) \d+\w? "
    r"(?:display|show|present|provide|list|describe|illustrate)s (?!that\b)"
    r"|Referring (?:now )?to\b|Reference (?:will|is) now\b"
)
_SHORTEST_ARTICLE = 70


class Fragments:
    def __init__(self, record: Record, content: list[int]) -> None:
        facts, count = record.facts or [], len(content)
        stated = {fact.sentence for fact in facts if fact.subject.text}.intersection(content)
        ordered = {fact.sentence for fact in facts if fact.object.text and not fact.subject.text}.intersection(content)
        self._record = record
        self._is_prose = 3 * len(stated | ordered) >= 2 * count >= 6
        self._instructs = 7 * len(ordered) >= count
        # A headline, or the summary of a chat or a few sentences, lives by cutting. An article has other facts.
        size = sum(count_words(record.sentence_text(number)) for number in content)
        is_chat = any(qualifier.kind == "speaker" for fact in facts for qualifier in fact.qualifiers)
        self._is_strict = record.settings.style == "prose" and count > 2 and size >= _SHORTEST_ARTICLE and not is_chat
        # A comment is stated with the fact that it is about. Alone, it is about nothing.
        self._comments = {q.spans[0][1] for f in facts for q in f.qualifiers if q.kind == "comment" and q.spans}

    def is_broken(self, draft: Draft) -> bool:
        starts = [fact.subject.own_spans[0][0] for fact in draft.facts if fact.subject.spans]
        mid_word = bool(starts) and _HYPHENED.match(self._record.text, min(starts)) is not None
        if mid_word or _SIGNPOST.match(draft.text) or (self._is_strict and is_badly_cut(self._record, draft)):
            return True
        return self._lacks_subject(draft) or self._breaks_off(draft) or self._is_detached(draft)

    def _lacks_subject(self, draft: Draft) -> bool:
        """In running prose, a sentence with no subject is a misreading, unless it asks or instructs."""
        source = self._record.sentence_text(draft.sentence)
        if not self._is_prose or source.endswith("?"):
            return False
        instructs = self._instructs or "please" in source.lower()
        return any(not f.subject.text and (WHOLE_SENTENCE in f.extractors or not instructs) for f in draft.facts)

    def _breaks_off(self, draft: Draft) -> bool:
        ending, source = words(draft.text)[-1:], words(self._record.sentence_text(draft.sentence)[-40:])[-1:]
        if (OPEN_ENDINGS.intersection(ending) and self._is_prose) or (
            _UNFINISHED.intersection(ending) and ending != source
        ):
            return True
        if _ANNOUNCING.search(draft.text) or self._ends_in_a_modifier(draft):
            return True
        return all(map(_lacks_a_part, draft.facts)) or any(
            stops_short(self._record, f, draft, self._is_strict) for f in draft.facts if f.relation.spans
        )

    def _ends_in_a_modifier(self, draft: Draft) -> bool:
        """ "He signed a one-year[, $5m deal]"."""
        modifier = _LONE_MODIFIER.search(draft.text)
        return modifier is not None and f"{modifier[0]}, " in unwrap(self._record.sentence_text(draft.sentence))

    def _is_detached(self, draft: Draft) -> bool:
        """Whether it is only a side clause, a comment, an unclaimed quotation, or a clause that described a noun."""
        text, (start, end) = self._record.text, self._record.sentence_span(draft.sentence)
        opener = _SUBORDINATOR if self._is_strict else _CONCESSION
        conceded = all(
            fact.subject.spans and opener.search(text, start, fact.subject.own_spans[0][0]) for fact in draft.facts
        )
        unclaimed = any(qualifier.kind == "quotation" for qualifier in draft.facts[0].qualifiers)
        describes = self._is_strict and (draft.reordered or all(map(self._singles_out, draft.facts)))
        return (
            conceded or unclaimed or describes or end in self._comments or not any(map(_can_stand_alone, draft.facts))
        )

    def _singles_out(self, fact: Fact) -> bool:
        """ "The areas that attract wasps" says which areas are meant, not that the areas attract wasps."""
        if not (fact.subject.spans and fact.relation.spans):
            return False
        verb = fact.relation.spans[0][0]
        before = _RESTRICTIVE.search(self._record.text, max(0, verb - 12), verb)
        return before is not None and (len(before[0].split()) > 1 or not fact.quotes_its_verb)


def _lacks_a_part(fact: Fact) -> bool:
    """ "Lee tweeted", "Lee to win", "According to, it rose" and "The man filmed it, Lee" are misreadings."""
    relation = words(fact.relation.text)
    unsaid = not fact.object.text and not SPEECH.isdisjoint(relation[-1:])
    unsourced = any(q.text.lower() == "according to" for q in fact.qualifiers)
    starts, verb = [start for start, _ in fact.subject.own_spans], fact.relation.spans[:1]
    split = bool(starts and verb) and min(starts) < verb[0][0] < max(starts)
    return unsourced or split or (bool(fact.subject.text) and (unsaid or relation[:1] == ["to"]))


def _can_stand_alone(fact: Fact) -> bool:
    """An apposition, or a participle with a supplied "was", makes a poor sentence without its main clause."""
    return fact.quotes_its_verb or (bool(fact.relation.spans) and not _PARTICIPLE.match(fact.relation.text))
