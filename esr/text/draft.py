"""Facts as sentences in the source's own words.

A draft is the rewriter's input, the measure of a choice's length, and the fallback when every rewrite fails
the check. It needs only the text and the spans, so it works for any extractor and after any pipe.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from esr.record import Candidate, Evidence, Fact, Record
from esr.text.attribution import brief, needs_attribution
from esr.text.grouping import Attribution, group
from esr.text.polish import finish
from esr.text.terms import unwrap
from esr.text.wording import Context, render

# These tie a sentence to the one before it in the text, which the summary may lack.
_CONNECTIVE = re.compile(
    r"^(?:(?:And|But|Yet|Also|However|Meanwhile|Furthermore|Moreover)\b,?"
    r"|(?:So|Plus|In addition|Additionally|Further|Anyway|In particular|More particularly|Specifically),) (?=\S+ \S)"
    r"|, (?:though|however)(?=\.?$)"
)
_ALSO = re.compile(r"(?<!\bbut) also(?= (?!known|called)\w)")


@dataclass
class Draft:
    """One sentence of a summary, and the facts that it states. A `reordered` one moves words of the source.

    `stated` holds the offsets of the source sentence that it has.
    """

    text: str
    facts: list[Fact]
    reordered: bool = False
    stated: set[int] = field(default_factory=set)

    @property
    def sentence(self) -> int:
        return self.facts[0].sentence

    @property
    def ids(self) -> list[int]:
        return [fact.id for fact in self.facts]


def drafts(record: Record, facts: Iterable[Fact], attribute: Attribution = needs_attribution) -> list[Draft]:
    """The facts as few sentences in the text's order, with no word said twice."""
    made: list[Draft] = []
    context = Context()
    for _, members in groupby(sorted(facts, key=lambda fact: fact.sentence), lambda fact: fact.sentence):
        for joined in group(record, members, attribute):
            text = _CONNECTIVE.sub("", unwrap(render(joined, context)))
            text = finish(text if made else _ALSO.sub("", text), record.settings.style)
            for qualifier in (
                q for fact in joined.facts for q in fact.qualifiers if record.settings.style == "headline"
            ):
                text = text.replace(qualifier.text, brief(qualifier.text))
            made.append(Draft(text, joined.facts, joined.main.displaced, joined.stated))
            context.said.append(text)
            context.subject = joined.main.fact.subject.spans
    return made


def assemble(sentences: Iterable[tuple[str, list[int], str | None]], style: str) -> Candidate:
    """A summary from its sentences, each with its facts' ids and any reason for a fallback."""
    text, evidence = "", []
    for sentence, facts, fallback in sentences:
        if text:
            text += "; " if style == "headline" else " "
        evidence.append(Evidence((len(text), len(text) + len(sentence)), facts, fallback))
        text += sentence
    return Candidate(text, evidence)
