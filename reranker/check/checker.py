"""The check: structure first, and an entailment model only where a claim's words are new."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from esr.models.cache import converted
from esr.protocols import Claim, FactFinder, Runtime, Verdict
from esr.record import Problem
from esr.text.draft import drafts
from esr.text.lexicon import SPEECH
from esr.text.steering import Bans
from esr.text.terms import numbers, words

from . import names, negation
from .alignment import Comparison, SourceText
from .entailment import MODEL, Entailment
from .modality import modality
from .quantities import quantities
from .roles import roles
from .wishes import wishes

# A claim with less support than this is unsupported. Each problem found by rule multiplies it by `_PER_PROBLEM`.
THRESHOLD = 0.5
_PER_PROBLEM = 0.4
_RULES = (
    names.names, names.dates, names.pronouns, names.reversals, quantities,
    negation.lost, negation.added, negation.limiters, modality,
)  # fmt: skip


class _Case:
    """One claim on its way through the check."""

    def __init__(self, claim: Claim, source: SourceText, bans: Bans) -> None:
        self.comparison = comparison = Comparison(claim, source)
        own = words(claim.sentence)
        record = claim.record
        # The source's own sentence, or the facts' own draft, needs no further proof.
        commented = {f.sentence for f in comparison.facts if any(q.kind == "comment" for q in f.qualifiers)}
        self.settled = any(
            own == [w.folded for w in source.sentences[n]] for n in {*comparison.sentences} - commented
        ) or (bool(comparison.given) and any(own == words(draft.text) for draft in drafts(record, comparison.given)))
        self.problems: list[Problem] = list(wishes(comparison, bans))
        self.new: list[int] = []
        self.entailed = 1.0
        if not self.settled:
            self.problems += [problem for rule in _RULES for problem in rule(comparison)]
            self.new = self._new_words()

    def _new_words(self) -> list[int]:
        comparison = self.comparison
        counted = [range(*number.span) for number in numbers(comparison.text)]
        return [
            i
            for i, word in enumerate(comparison.words)
            if word.content
            and i not in comparison.links
            and not any(word.start in span for span in counted)
            and not (
                word.text[0].isupper()
                and names.is_known_name(comparison, word)
                and (word.text.isupper() or self._extends_name(i))
            )
            and not (word.folded in SPEECH | {"sources", "source"} and any(f.qualifiers for f in comparison.facts))
        ]

    def _extends_name(self, position: int) -> bool:
        """ "Ann Lee", where the evidence has only "Lee"."""
        return any(
            w is not None and w.text[0].isupper() for w in map(self.comparison.linked, (position - 1, position + 1))
        )

    @property
    def joins(self) -> int:
        """How often the claim goes from one source sentence on to another."""
        comparison = self.comparison
        spans = [comparison.source.record.sentence_span(number) for number in comparison.sentences]
        linked = (word for i, own in enumerate(comparison.words) if own.content and (word := comparison.linked(i)))
        homes = [home for word in linked for home, (a, b) in enumerate(spans) if a <= word.start < b]
        return sum(a != b for a, b in pairwise(homes))

    @property
    def premise(self) -> str:
        comparison, record = self.comparison, self.comparison.source.record
        numbers_ = set(comparison.sentences)
        if not comparison.given or any(part.mention for fact in comparison.given for part in fact.parts):
            numbers_ |= {max(0, number - 1) for number in comparison.sentences[:1]}
        return " ".join(record.text[slice(*record.sentence_span(number))] for number in sorted(numbers_))

    def verdict(self) -> Verdict:
        comparison = self.comparison
        content = sum(word.content for word in comparison.words) or 1
        doubt = (len(self.new) + self.joins / 2) / content
        support = self.entailed ** min(1.0, 3 * doubt) * (1 - doubt / 2) if comparison.sentences else 0.0
        problems = list({(p.kind, p.message): p for p in self.problems}.values())
        if support < THRESHOLD and not problems:
            new = ", ".join(f"“{comparison.words[i].text}”" for i in self.new[:6])
            cause = f"it has no words for {new}" if new else "it has these words only in separate statements"
            problems = [comparison.problem("unsupported", f"The source does not say this: {cause}.")]
        return Verdict(round(max(0.0, support) * _PER_PROBLEM ** len(self.problems), 4), self._facts(), problems)

    def _facts(self) -> list[int]:
        """Few source facts that between them hold the words that the claim took."""
        comparison = self.comparison
        if comparison.given:
            return [fact.id for fact in comparison.given]
        holds = {f.id: {w.start for part in f.parts for w in comparison.content_of(part)} for f in comparison.facts}
        missing, chosen = set(comparison.used), list[int]()
        while holds:
            best = max(
                holds,
                key=lambda id: (
                    len(holds[id] & missing)
                    - 0.2 * len(holds[id] - comparison.used.keys())
                    + 100 * bool(holds[id] & missing)
                ),
            )
            if not holds[best] & missing and (chosen or not self.settled):
                break
            chosen.append(best)
            missing -= holds.pop(best)
        return sorted(chosen)


class FactChecker:
    """Its argument names another entailment model of RoBERTa's architecture. The pipeline sets `find_facts`."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        self._model, self._runtime = argument or MODEL, runtime or Runtime()
        self.find_facts: FactFinder | None = None
        # Fetched now, though loaded only when needed: a later text must not be the first to want a network.
        converted(self._model, None, "classifier")

    @cached_property
    def _entailment(self) -> Entailment:
        return Entailment(self._model, self._runtime)

    def check(self, claims: Sequence[Claim]) -> list[Verdict]:
        keys = [(id(claim.record), claim.sentence, tuple(claim.facts)) for claim in claims]
        records = {id(claim.record): claim.record for claim in claims}
        sources = {key: (SourceText(record), Bans(record)) for key, record in records.items()}
        cases = {key: _Case(claim, *sources[key[0]]) for key, claim in dict(zip(keys, claims)).items()}
        if self.find_facts and (open_ := [c for c in cases.values() if not (c.settled or c.problems)]):
            for case, (_, facts) in zip(open_, self.find_facts([case.comparison.text for case in open_])):
                case.problems += roles(case.comparison, facts)
        if doubtful := [
            c for c in cases.values() if (c.new or c.joins) and not (c.settled or c.problems) and c.comparison.sentences
        ]:
            for case, entailed in zip(doubtful, self._entailment([(c.premise, c.comparison.text) for c in doubtful])):
                case.entailed = entailed
        verdicts = {key: case.verdict() for key, case in cases.items()}
        return [verdicts[key] for key in keys]
