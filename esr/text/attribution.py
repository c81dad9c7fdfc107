"""When a fact may be stated without saying who says it."""

from esr.record import Fact, Qualifier
from esr.text.lexicon import FIRST_AND_SECOND_PERSON, HEDGES, PLAIN_SPEECH, SPEECH, verb_forms, word_set
from esr.text.terms import names, words

_OFFICIAL = word_set(
    "police official officials authorities authority ministry department agency office government spokesman "
    "spokeswoman spokesperson statement filing data figures records documents firefighters sheriff coroner court "
    "regulator regulators service council organizers organisers company bank"
)
_ON_RECORD = verb_forms("announce confirm") | {"reported"}
_ANONYMOUS = word_set(
    "source sources people person familiar anonymous anonymity unnamed reports report rumor rumors rumour "
    "rumours newspaper media critics opponents some prosecutors prosecutor lawsuit lawyer lawyers attorney"
)
_JUDGMENTS = HEDGES | word_set(
    "should must best worst safest good bad great wrong right fair unfair safe dangerous innocent guilty illegal "
    "illegally corrupt fraud responsible deliberately true untrue false too better worse most"
)
_ACCUSATIONS = verb_forms(
    "steal/stole/stolen lie cheat bribe murder rape assault attack abuse defraud violate hide/hid/hidden "
    "mislead/misled kidnap rob stab shoot/shot kill threaten smuggle launder conspire poison dump cause start"
)
_FORECASTS = word_set("will would 'll wo expected")


def needs_attribution(fact: Fact, qualifier: Qualifier) -> bool:
    """Attribution may go when the speaker reports their own act, or is an official source of a plain event."""
    tag, stated = set(words(qualifier.text)), set(words(fact.statement))
    if not tag & (PLAIN_SPEECH | {"according"}) or tag & (SPEECH - PLAIN_SPEECH - {"according"}):
        return True
    if tag & _ANONYMOUS or stated & (_JUDGMENTS | FIRST_AND_SECOND_PERSON) or not fact.subject.spans:
        return True
    if stated & {"not", "n't", "no", "never"} and stated & _ACCUSATIONS:
        return True
    subject = fact.subject
    own_act = any(a <= subject.spans[0][0] < b for a, b in qualifier.spans) or (
        bool(names(subject.text)) and names(subject.text) <= names(qualifier.text) and subject.text[0].isupper() and len(words(subject.text)) <= 4
    )
    if own_act:
        return False
    passive = any(word in ("was", "were", "been") for word in words(fact.relation.text)) and "by" not in stated
    accuses = bool(stated & _ACCUSATIONS) and not passive
    on_record = tag & _OFFICIAL or (tag & _ON_RECORD and names(qualifier.text))
    return not on_record or accuses or bool(stated & _FORECASTS)
