"""One claim on its way through the check, and how its findings add up to a verdict."""

import math
from functools import cached_property
from itertools import pairwise

from esr.protocols import Claim, Verdict
from esr.record import Problem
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
from .wishes import wishes

_RULES = (
    names.names, names.dates, names.pronouns, names.reversals, names.times, quantities,
    negation.lost, negation.dropped, negation.added, negation.limiters, modality, lifted, questions,
    speakers, unfinished, stutters,
)  # fmt: skip

# Support starts at 1, and under `THRESHOLD` a claim is unsupported. The costs were set on AggreFact's validation split.
THRESHOLD = 0.5
_PER_PROBLEM = 0.48
_ABSENT_WORD_COST = 0.175
_SPLICE_COST = 0.1
_LEAST_ENTAILMENT = 0.002
# Our own rewrite has other beams and a fallback behind it, so it gets no benefit of the doubt.
_OWN_ENTAILMENT = 0.4
_NEAR = 4
_OPENING = 4


class Case:
    def __init__(self, claim: Claim, source: SourceText, bans: Bans) -> None:
        self.comparison = Comparison(claim, source)
        self.settled = self._is_verbatim()
        self.problems: list[Problem] = list(wishes(self.comparison, bans))
        self.entailed: float | None = None
        if not self.settled:
            self.problems += [problem for rule in _RULES for problem in rule(self.comparison)]

    def _is_verbatim(self) -> bool:
        """The source's own sentence, or the facts' own draft, needs no further proof."""
        comparison, own = self.comparison, words(self.comparison.text)
        commented = {f.sentence for f in comparison.facts if any(q.kind == "comment" for q in f.qualifiers)}
        sentences = (comparison.source.sentences[number] for number in {*comparison.sentences} - commented)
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

    def _support(self) -> float:
        """Words that the whole source lacks and splices cost. The more is new, the more entailment counts."""
        comparison = self.comparison
        if self.settled or not comparison.sentences:
            return float(self.settled)
        entailed = max(_LEAST_ENTAILMENT, 0.5 if self.entailed is None else self.entailed)
        absent = sum(comparison.words[i].lemma not in comparison.source.frequency for i in self.new)
        share = len(self.new) / max(1, sum(word.content for word in comparison.words))
        doubt = entailed ** (0.05 + share / 2) if self.new or self.splices else 1.0
        return float(doubt * math.exp(-_ABSENT_WORD_COST * absent * (1 - entailed / 2) - _SPLICE_COST * self.splices))

    def verdict(self) -> Verdict:
        comparison, support = self.comparison, self._support()
        problems = list({(problem.kind, problem.span): problem for problem in self.problems[::-1]}.values())[::-1]
        support *= _PER_PROBLEM ** len(problems)
        doubted = bool(comparison.given) and self.entailed is not None and self.entailed < _OWN_ENTAILMENT
        if not problems and (support < THRESHOLD or doubted):
            new = ", ".join(f"“{comparison.words[i].text}”" for i in self.new[:6])
            cause = f"it has no words for {new}" if new else "it has these words only in separate statements"
            problems = [comparison.problem("unsupported", f"The source does not say this: {cause}.")]
        return Verdict(
            round(support, 4), comparison.holders() or [f.id for f in comparison.facts][: self.settled], problems
        )
