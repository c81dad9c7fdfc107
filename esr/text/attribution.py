"""When a fact may be stated without saying who says it."""

import re

from esr.record import Fact, Qualifier
from esr.text.lexicon import (
    FIRST_AND_SECOND_PERSON,
    FUNCTION_WORDS,
    HEDGES,
    NEGATIONS,
    PLAIN_SPEECH,
    verb_forms,
    word_set,
)
from esr.text.terms import content_stems, names, words

_OFFICIAL = word_set(
    "police official officials authorities authority ministry department agency office government spokesman "
    "spokeswoman spokesperson statement filing data figures records documents firefighters sheriff coroner court "
    "regulator regulators service council organizers organisers company bank"
)
_ARGUING = verb_forms(
    "claim allege argue assert insist contend maintain warn suggest predict forecast estimate complain promise "
    "vow think/thought believe"
)
# What police "had said" or "initially said" has usually been corrected since.
_OUTDATED = word_set("had initially originally previously")
_SUPERLATIVE = re.compile(r"(?:saf|bigg|larg|fast|cheap|great|strong|fin|clean|health|easi|hard|smart)i?est")
_ON_RECORD = verb_forms("announce confirm") | {"reported", "reports"}
_SPOKESPEOPLE = word_set("company spokesman spokeswoman spokesperson statement its companies firms")
_SELF = re.compile(r"its?(?: .*)?|the (?:company|firm|group|bank|\w+maker|airline|retailer)", re.IGNORECASE)
_FIRM = re.compile(r"the (?:\S+ ){0,3}(?:lender|\w*maker|giant|retailer|carrier|airline|insurer|miner|chain) said")
_REPORTS = word_set("report reports")
_ANONYMOUS = word_set(
    "source sources people person familiar anonymous anonymity unnamed rumor rumors rumour "
    "rumours newspaper media critics opponents some prosecutors prosecutor lawsuit lawyer lawyers attorney"
)
_JUDGMENTS = word_set(
    "should must best worst good bad great wrong right fair unfair safe dangerous innocent guilty illegal "
    "illegally corrupt fraud responsible deliberately true untrue false too better worse"
)
_ACCUSATIONS = verb_forms(
    "steal/stole/stolen lie cheat bribe murder rape assault attack abuse defraud violate hide/hid/hidden "
    "mislead/misled kidnap rob stab shoot/shot kill threaten smuggle launder conspire poison dump"
)
_DOCUMENT = re.compile(
    r"[Aa]ccording to .*?\b(?:study|survey|poll|report|analysis|trial|audit|filing|data)(?= (?:of|on) )"
)
_FORECASTS = word_set("will would 'll wo expected")


def _is_own_act(fact: Fact, qualifier: Qualifier) -> bool:
    subject = fact.subject
    if not subject.spans:
        return False
    named, tag = names(subject.text), words(qualifier.text)
    speaks = any(start <= subject.spans[0][0] < end for start, end in qualifier.spans)
    represented = bool(named) and len(named) == len(content_stems(subject.text)) and not _SPOKESPEOPLE.isdisjoint(tag)
    # "Acme said the company would ..."
    described = qualifier.spans[0][0] < subject.spans[0][0] and _SELF.fullmatch(subject.text) is not None
    same_name = bool(named) and named <= names(qualifier.text) and len(words(subject.text)) <= 4
    return speaks or represented or described or same_name


def _is_anonymous(qualifier: Qualifier) -> bool:
    tag = set(items := words(qualifier.text))
    # "Reuters reports" opens with a name. In "Earlier reports said", the capital only opens the sentence.
    opens_with_name = not _REPORTS.isdisjoint(items[-1:]) and "according" not in tag
    named = names(qualifier.text if opens_with_name else qualifier.text.partition(" ")[2])
    outlet = bool(named - _REPORTS) and tag.isdisjoint(("media", "local"))
    return bool(tag & _ANONYMOUS) or (bool(tag & _REPORTS) and not outlet)


def is_contested(fact: Fact, qualifier: Qualifier) -> bool:
    """Whether this is an accusation, opinion, forecast, rumour, anonymous report or disputed claim."""
    tag, stated = set(words(qualifier.text)), set(words(fact.statement))
    if tag & (_ARGUING | _OUTDATED) or _is_anonymous(qualifier):
        return True
    if stated & _JUDGMENTS or any(map(_SUPERLATIVE.fullmatch, stated)):
        return True
    if _is_own_act(fact, qualifier):
        return bool(stated & NEGATIONS and stated & _ACCUSATIONS)
    passive = not {"was", "were", "been"}.isdisjoint(words(fact.relation.text)) and "by" not in stated
    scheduled = _is_on_record(qualifier) and any(word[0].isupper() for word in fact.subject.text.split()[1:])
    return bool(stated & HEDGES or (stated & _FORECASTS and not scheduled) or (stated & _ACCUSATIONS and not passive))


def _is_on_record(qualifier: Qualifier) -> bool:
    tag = set(words(qualifier.text))
    return bool(tag & _OFFICIAL or (tag & _ON_RECORD and names(qualifier.text)))


def must_credit(fact: Fact, qualifier: Qualifier) -> bool:
    """Attribution may go when the speaker reports their own act, or is an official source of a plain event."""
    if (PLAIN_SPEECH | {"according"}).isdisjoint(words(qualifier.text)) or is_contested(fact, qualifier):
        return True
    if not FIRST_AND_SECOND_PERSON.isdisjoint(words(fact.statement)) or not fact.subject.spans:
        return True
    return not (_is_on_record(qualifier) or _is_own_act(fact, qualifier))


def needs_attribution(fact: Fact, qualifier: Qualifier) -> bool:
    """In the source's own words it also stays where only it says who "it" or "the company" is."""
    return must_credit(fact, qualifier) or _SELF.fullmatch(fact.subject.text) is not None


def brief(tag: str) -> str:
    """A source as a headline gives it: "according to a study", without what the study was of."""
    return match[0] if (match := _DOCUMENT.match(tag)) else tag


def is_self_evident(headline: str, fact: Fact, qualifier: Qualifier) -> bool:
    """A headline about the speaker needs no "Acme said" or "the lender said" at its end, unless it is contested."""
    opening = words(headline)[:1]
    about_speaker = not names(qualifier.text).isdisjoint(opening) or bool(_FIRM.fullmatch(qualifier.text))
    return about_speaker and not FUNCTION_WORDS.issuperset(opening) and not is_contested(fact, qualifier)
