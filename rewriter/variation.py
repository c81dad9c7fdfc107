"""Smaller choices among the selected facts, so that candidates differ in what they say and not only in how."""

from itertools import pairwise

from esr.record import Fact, Record
from esr.text.draft import Draft, drafts
from esr.text.lexicon import PRONOUNS
from esr.text.terms import words

# With more candidates than this asked for, it is worth rewriting sentences that the whole choice lacks.
_FEW_CANDIDATES = 6
_LEAST_SENTENCES = 3


def _weight(fact: Fact) -> float:
    return fact.score or 0.0


def varied_choices(record: Record) -> list[list[Draft]]:
    """The drafts of all selected facts, then of those without the weakest sentence, or without its weakest fact."""
    whole = drafts(record, record.selected)
    if record.settings.keep or record.settings.focus:
        return [whole]
    choices, free = [whole], [draft for draft in whole if not any(fact.pin for fact in draft.facts)]
    leaned_on = [draft for draft, following in pairwise(whole) if PRONOUNS.intersection(words(following.text)[:3])]
    spare = [draft for draft in free if draft is not whole[0] and draft not in leaned_on]
    if spare and len(whole) >= _LEAST_SENTENCES:
        weakest = min(spare, key=lambda draft: max(map(_weight, draft.facts)))
        choices.append([draft for draft in whole if draft is not weakest])
    for draft in free if (record.settings.candidates or 0) > _FEW_CANDIDATES else []:
        if len(draft.facts) > 1:
            unsaid = min(draft.facts, key=_weight)
            if len(fewer := drafts(record, (fact for fact in record.selected if fact is not unsaid))) == len(whole):
                choices.append(fewer)
    return choices
