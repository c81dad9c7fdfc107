"""Where the documents of a combined record state the same fact."""

from collections import defaultdict
from collections.abc import Iterable, Set
from typing import Generic, TypeVar

from esr.record import Fact, Record
from esr.text.boilerplate import content_of
from esr.text.lexicon import CONDITIONS, DENIALS, HEDGES, MODALS, MONTHS, NEGATIONS, PLAIN_SPEECH, WEEKDAYS, word_set
from esr.text.terms import content_stems, names, numbers, stem, words

T = TypeVar("T")

_SAME_FACT = 0.8
# Only so many statements are looked up by one word, which keeps the cost linear.
_MOST_LOOKALIKES = 150
_TURNING_WORDS = NEGATIONS | DENIALS | HEDGES | MODALS | CONDITIONS
_SYNONYMS = {
    stem(word): group.split()[0]
    for group in ("kill died die dead death", "injur injured wounded hurt", "rise rose grew climbed increased gained",
                  "fall fell dropped declined decreased", "cost worth valued", "worker employees staff jobs")
    for word in group.split()
}  # fmt: skip
_TIMES = WEEKDAYS | MONTHS | word_set("last next previous earlier")


def claims_of(record: Record) -> list["Claim"]:
    content = set(content_of(record))
    return [Claim(record, fact) for fact in record.facts or [] if fact.sentence in content]


def link_echoes(claims: list["Claim"]) -> None:
    """Set each fact's `echoes`."""
    index = Index((claim, claim.stems) for claim in claims)
    for claim in claims:
        others = (other for other in index.near(claim.stems) if other.document != claim.document)
        claim.fact.echoes = sorted({other.fact.sentence for other in others if other.states(claim)})
    # "Police said that X" is echoed where X is.
    echoes = {(c.fact.sentence, frozenset(c.stems)): c.fact.echoes for c in claims}
    for fact in (claim.fact for claim in claims if claim.fact.relation.text in PLAIN_SPEECH):
        reported = echoes.get((fact.sentence, frozenset(topic_stems(fact.object.text))), [])
        fact.echoes = sorted({*fact.echoes, *reported})


def topic_stems(text: str) -> set[str]:
    return {_SYNONYMS.get(item, item) for item in content_stems(text) if not any(numbers(item))}


class Index(Generic[T]):
    def __init__(self, entries: Iterable[tuple[T, Set[str]]]) -> None:
        self._holders: dict[str, list[T]] = defaultdict(list)
        for entry, stems in entries:
            for item in stems:
                self._holders[item].append(entry)

    def near(self, stems: Set[str]) -> Iterable[T]:
        """The entries that share one of the three rarest stems that any other entry has."""
        shared = sorted((len(self._holders[item]), item) for item in stems if len(self._holders[item]) > 1)
        return dict.fromkeys(entry for _, item in shared[:3] for entry in self._holders[item][:_MOST_LOOKALIKES])


class Claim:
    """A fact as it can be compared across wordings. Who reports it does not matter; a condition or denial does."""

    def __init__(self, record: Record, fact: Fact) -> None:
        self.fact, self.document = fact, record.document_of(fact.sentence)
        self.parts = [*fact.triple, *(q for q in fact.qualifiers if q.kind == "restriction")]
        stated = " ".join(part.text for part in self.parts)
        frames = [q.text for q in fact.qualifiers if q.kind in ("stance", "condition", "comment")]
        self.stems, self.subject, self.relation = map(topic_stems, (stated, fact.subject.text, fact.relation.text))
        self.values = {number.value for number in numbers(stated)}
        self.words = set(words(stated))
        # The capital letter that opens a sentence marks no name.
        self.names, self.times = names(stated[1:]) - _TIMES, self.words & _TIMES
        self.mood = _TURNING_WORDS.intersection(words(" ".join([stated, *frames]))), topic_stems(" ".join(frames))

    def states(self, other: "Claim") -> bool:
        """Whether this says all that the other does."""
        # "A beat B" is not "B beat A", but it is "B was beaten by A".
        same_roles = self.subject == other.subject or self.subject.isdisjoint(other.subject) == (
            "by" in self.words ^ other.words
        )
        return (
            len(other.stems) + len(other.values) > 2
            and len(self.stems & other.stems) >= _SAME_FACT * len(other.stems)
            and other.values <= self.values
            and other.names | other.times <= self.words
            and self.mood == other.mood
            and other.relation <= self.stems
            and same_roles
        )
