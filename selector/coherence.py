"""Which drafts would not read well in a summary, given the drafts around them."""

import re
from itertools import combinations

from esr.record import Fact, Record
from esr.text.draft import Draft
from esr.text.lexicon import AUXILIARIES, NEGATIONS, OPEN_ENDINGS, THIRD_PERSON, word_set
from esr.text.terms import content_stems, words

_POINTERS = THIRD_PERSON | word_set("this these those that such both neither others which")
_VAGUE_SUBJECTS = word_set("it this that they")
_REPEATED = 0.65
_HELPERS = AUXILIARIES | NEGATIONS
_CONCESSION = re.compile(r"\b(?:although|though|even (?:where|when)|whereas)\s+$", re.IGNORECASE)
_PARTICIPLE = re.compile(r"\w+ (?:\w+ly )?\w+ing\b")


class Coherence:
    def __init__(self, record: Record) -> None:
        self._record, facts, count = record, record.facts or [], len(record.sentences or [])
        # In running prose, a sentence with no subject is a caption or a heading.
        self._is_prose = 3 * len({fact.sentence for fact in facts if fact.subject.text}) >= 2 * count >= 6
        # A comment is stated with the fact that it is about. Alone, it is about nothing.
        self._comments = {q.spans[0][1] for f in facts for q in f.qualifiers if q.kind == "comment" and q.spans}

    def faults(self, sentences: list[Draft]) -> int:
        return sum(
            self._is_fragment(draft) + self._points_back(draft, previous) + self._is_unanswered(draft, following)
            for previous, draft, following in zip([None, *sentences], sentences, [*sentences[1:], None])
        ) + sum(_repeats(first, second) for first, second in combinations(sentences, 2))

    def _is_fragment(self, draft: Draft) -> bool:
        main = draft.facts[0]
        start, end = self._record.sentence_span(draft.sentence)
        subjectless = any(not fact.subject.text for fact in draft.facts)
        bare = self._is_prose and subjectless and not self._is_question(draft.sentence)
        conceded = all(
            fact.subject.spans and _CONCESSION.search(self._record.text, start, fact.subject.own_spans[0][0])
            for fact in draft.facts
        )
        unclaimed = any(qualifier.kind == "quotation" for qualifier in main.qualifiers)
        ending = words(draft.text)[-1:]
        unfinished = not OPEN_ENDINGS.isdisjoint(ending) and (
            self._is_prose or ending != words(self._record.text[start:end])[-1:]
        )
        detached = conceded or unclaimed or end in self._comments
        return bare or unfinished or detached or not any(map(_can_stand_alone, draft.facts))

    def _points_back(self, draft: Draft, previous: Draft | None) -> bool:
        """Whether a sentence leans on one that the summary lacks: by a pronoun, or as a reply such as "I can't"."""
        items = words(draft.text)
        elliptical = any(not f.object.text and _HELPERS.issuperset(words(f.relation.text)) for f in draft.facts)
        vague = all(fact.subject.text.lower() in _VAGUE_SUBJECTS for fact in draft.facts)
        if not (items and (items[0] in _POINTERS or items[-2:-1] in (["he"], ["she"]) or elliptical or vague)):
            return False
        if previous is None:
            return draft.sentence > 0 or items[:1] != words(self._record.text[: self._record.sentence_span(0)[1]])[:1]
        return draft.sentence - previous.sentence > 1 and not any(fact.subject.mention for fact in draft.facts)

    def _is_question(self, sentence: int) -> bool:
        return self._record.text[self._record.sentence_span(sentence)[1] - 1] == "?"

    def _is_unanswered(self, draft: Draft, following: Draft | None) -> bool:
        return draft.text.endswith("?") and (following is None or following.sentence != draft.sentence + 1)


def _repeats(first: Draft, second: Draft) -> bool:
    shorter, longer = sorted((content_stems(first.text), content_stems(second.text)), key=len)
    return len(shorter) > 3 and len(shorter & longer) >= _REPEATED * len(shorter)


def _can_stand_alone(fact: Fact) -> bool:
    """An apposition, or a participle with a supplied "was", makes a poor sentence without its main clause."""
    return fact.quotes_its_verb or (bool(fact.relation.spans) and not _PARTICIPLE.match(fact.relation.text))
