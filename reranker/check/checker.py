"""The check: structure first, and an entailment model only where a claim's words are new or newly joined."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from esr.models.cache import converted
from esr.models.folder import read_manifest
from esr.protocols import Claim, FactFinder, Runtime, Verdict
from esr.text.steering import Bans

from .alignment import Comparison, SourceText
from .case import Case
from .entailment import SHIPPED, Entailment
from .omissions import omissions


class FactChecker:
    """Its argument is a folder from `esr train-checker`. The pipeline sets `find_facts`."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        self._folder, self._runtime = Path(argument or SHIPPED), runtime or Runtime()
        self.find_facts: FactFinder | None = None
        # Fetched now, though loaded only when needed: a later text must not be the first to want a network.
        converted(str(read_manifest(self._folder, "checker").base), self._folder, "encoder")

    @cached_property
    def _entailment(self) -> Entailment:
        return Entailment(self._folder, self._runtime)

    def check(self, claims: Sequence[Claim]) -> list[Verdict]:
        keys = [(id(claim.record), claim.sentence, tuple(claim.facts)) for claim in claims]
        records = {id(claim.record): claim.record for claim in claims}
        sources = {key: (SourceText(record), Bans(record)) for key, record in records.items()}
        cases = {key: Case(claim, *sources[key[0]]) for key, claim in dict(zip(keys, claims)).items()}
        if finder := self.find_facts:
            self._find_omissions([case for case in cases.values() if case.is_open and case.only_deletes], finder)
            recast = [case for case in cases.values() if case.is_open and not case.keeps_its_subject]
            for case, (_, facts) in zip(recast, finder([case.comparison.text for case in recast])):
                case.compare_facts(facts)
        if doubtful := [case for case in cases.values() if case.needs_reading]:
            for case, entailed in zip(doubtful, self._entailment([(c.premise, c.comparison.text) for c in doubtful])):
                case.entailed = entailed
        verdicts = {key: case.verdict() for key, case in cases.items()}
        return [verdicts[key] for key in keys]

    def align(self, claims: Sequence[Claim]) -> list[Verdict]:
        """Only the facts behind each claim, for a summary that is not to be checked."""
        sources = {key: SourceText(record) for key, record in {id(c.record): c.record for c in claims}.items()}
        return [Verdict(1.0, Comparison(claim, sources[id(claim.record)]).holders(), []) for claim in claims]

    @staticmethod
    def _find_omissions(cases: list[Case], finder: FactFinder) -> None:
        sentences = [case.comparison.source.record.sentence_text(case.comparison.sentences[0]) for case in cases]
        documents = {document.text: document for document in finder.parser.parse(list(dict.fromkeys(sentences)))}
        for case, sentence in zip(cases, sentences):
            shift, _ = case.comparison.source.record.sentence_span(case.comparison.sentences[0])
            for tree in documents[sentence].trees:
                case.problems += omissions(case.comparison, tree, shift)
