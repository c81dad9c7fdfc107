"""One claim on its way through the check, and how its findings add up to a verdict."""

from functools import cached_property
from itertools import pairwise

from esr.protocols import Claim, Verdict
from esr.record import Fact, Problem
from esr.text.draft import drafts
from esr.text.lexicon import SPEECH
from esr.text.steering import Bans
from esr.text.terms import numbers, words

from . import names, negation
from .alignment import Comparison, SourceText
from .lifting import lifted, questions, speakers
from .modality import modality
from .omissions import stutters, unfinished
from .quantities import quantities
from .roles import roles
from .support import THRESHOLD, support
from .wishes import wishes

_RULES = (
    names.names, names.dates, names.pronouns, names.reversals, names.times, quantities,
    negation.lost, negation.dropped, negation.added, negation.limiters, modality, lifted, questions,
    speakers, unfinished, stutters,
)  # fmt: skip

# The entailment of a claim that the model need not read, as log-odds.
_PRESUMED = 3.0
# Our own rewrite has other beams and a fallback behind it, so it gets no benefit of the doubt.
_OWN_ENTAILMENT = 0.0
_NEAR = 4
_OPENING = 4


class Case:
    def __init__(self, claim: Claim, source: SourceText, bans: Bans) -> None:
        self.comparison = Comparison(claim, source)
        self.settled = self._is_verbatim()
        self.problems: list[Problem] = list(wishes(self.comparison, bans))
        self.entailed, self.fragment = _PRESUMED, False
        if not self.settled:
            self.problems += [problem for rule in _RULES for problem in rule(self.comparison)]

    def _is_verbatim(self) -> bool:
        """The source's own sentence, or the facts' own draft, needs no further proof."""
        comparison, own = self.comparison, words(self.comparison.text)
        commented = {f.sentence for f in comparison.facts if any(q.kind == "comment" for q in f.qualifiers)}
        # A sentence from the middle of a quotation does not say who "I" is.
        quoted = {f.sentence for f in comparison.given if "i" in own and f.qualifiers}
        sentences = (comparison.source.sentences[number] for number in {*comparison.sentences} - commented - quoted)
        return own in self._drafts or any(own == [word.folded for word in sentence] for sentence in sentences)

    @cached_property
    def _drafts(self) -> list[list[str]]:
        return [words(draft.text) for draft in drafts(self.comparison.source.record, self.comparison.given)]

    @property
    def keeps_its_subject(self) -> bool:
        """A rewrite that opens as its draft does and then only deletes cannot have moved a role. It needs no parse."""
        opening = words(self.comparison.text)[:_OPENING]
        return self.only_deletes and any(draft[:_OPENING] == opening for draft in self._drafts)

    @property
    def is_open(self) -> bool:
        return bool(self.comparison.sentences) and not (self.settled or self.problems)

    @property
    def only_deletes(self) -> bool:
        """Whether this is our own sentence, made by leaving words out of one source sentence."""
        comparison = self.comparison
        return bool(comparison.given) and len(comparison.sentences) == 1 and not self.new

    @cached_property
    def new(self) -> list[int]:
        """The positions of the content words that the evidence lacks, and that no rule accounts for."""
        comparison = self.comparison
        counted = {offset for number in numbers(comparison.text) for offset in range(*number.span)}
        credits = SPEECH | {"source", "sources"} if any(fact.qualifiers for fact in comparison.facts) else frozenset()
        return [
            i
            for i, word in enumerate(comparison.words)
            if word.content
            and i not in comparison.links
            and not (word.start in counted or word.folded in credits or self._is_other_name(i))
        ]

    def _is_other_name(self, position: int) -> bool:
        """Initials, or the "Ann" of "Ann Lee" where the evidence has only "Lee"."""
        word, neighbours = self.comparison.words[position], map(self.comparison.linked, (position - 1, position + 1))
        extends = word.text[0].isupper() and any(other and other.text[0].isupper() for other in neighbours)
        return (word.text.isupper() or extends) and names.is_known_name(self.comparison, word)

    @cached_property
    def splices(self) -> int:
        """How many neighbouring words of the claim the source has neither near each other nor in one fact."""
        comparison, places = self.comparison, self.comparison.source.places
        taken = [word.lemma for i, own in enumerate(comparison.words) if own.content and (word := comparison.linked(i))]
        facts = [{word.lemma for part in f.parts for word in comparison.content_of(part)} for f in comparison.facts]
        return sum(
            not any({first, second} <= lemmas for lemmas in facts)
            and {p + step for p in places[first] for step in range(-_NEAR, _NEAR + 1)}.isdisjoint(places[second])
            for first, second in pairwise(taken)
        )

    @property
    def premise(self) -> str:
        given = self.comparison.given
        unsure = not given or any(part.mention for fact in given for part in fact.parts)
        return self.comparison.source.premise(self.comparison.sentences, unsure)

    def compare_facts(self, claimed: list[Fact]) -> None:
        self.problems += roles(self.comparison, claimed)
        self.fragment = not any(fact.subject.text and fact.quotes_its_verb for fact in claimed)

    @property
    def needs_reading(self) -> bool:
        """Whether the entailment model has anything to add. An unbroken stretch of the source needs no model."""
        comparison = self.comparison
        if self.settled or not comparison.sentences:
            return False
        if comparison.given:
            return not self.problems and bool(self.new or self.splices)
        links = sorted((i, j) for i, j in comparison.links.items() if comparison.words[i].content)
        return bool(self.new) or any(not 0 < d - b <= c - a + 1 for (a, b), (c, d) in pairwise(links))

    def _support(self, problems: list[Problem]) -> float:
        comparison = self.comparison
        if not comparison.sentences or (self.settled and not problems):
            return float(self.settled)
        absent = sum(comparison.words[i].lemma not in comparison.source.frequency for i in self.new)
        size = sum(word.content for word in comparison.words)
        return support(self.entailed, size, absent, self.splices, self.fragment, problems)

    def verdict(self) -> Verdict:
        comparison = self.comparison
        problems = list({(problem.kind, problem.span): problem for problem in self.problems[::-1]}.values())[::-1]
        score = self._support(problems)
        if not problems and (self.entailed < _OWN_ENTAILMENT if comparison.given else score < THRESHOLD):
            new = ", ".join(f"“{comparison.words[i].text}”" for i in self.new[:6])
            cause = f"it has no words for {new}" if new else "it has these words, but not as this statement"
            problems = [comparison.problem("unsupported", f"The source does not say this: {cause}.")]
            score = self._support(problems)
        facts = comparison.holders() or [fact.id for fact in comparison.facts][: self.settled]
        return Verdict(round(score, 4), facts, problems)
