"""Closed classes of English words on which meaning turns. All are lower case."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def verb_forms(verbs: str) -> frozenset[str]:
    """The regular inflections of each verb. Irregular forms follow it after slashes: `say/said`."""
    forms: set[str] = set()
    for verb, *irregular in (entry.split("/") for entry in verbs.split()):
        stem = re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e")
        forms |= {verb, f"{verb}s", f"{stem}es", f"{verb.removesuffix('e')}ing", f"{verb}{verb[-1]}ing"}
        forms |= {*irregular} or {f"{stem}ed", f"{verb}{verb[-1]}ed"}
    return frozenset(forms)


NEGATIONS = word_set("not n't nt no never none nor neither nobody nothing nowhere cannot without")
# Words that say of a thing that it did not happen or is not so.
DENIALS = verb_forms(
    "deny fail refuse reject decline dismiss dispute refute lack prevent ban bar forbid/forbade/forbidden "
    "prohibit avoid cancel block halt stop abandon scrap drop postpone delay suspend miss doubt"
) | word_set("unable unlikely untrue false falsely wrongly hardly barely scarcely rarely seldom impossible denial")
MODALS = word_set("can could may might must shall should will would 'll 'd ca wo")
HEDGES = word_set(
    "may might could possibly perhaps maybe probably likely unlikely apparently allegedly reportedly supposedly "
    "purportedly seemingly potentially possible potential probable alleged suspected unconfirmed rumored rumoured"
)
# Words whose loss makes a phrase say something else.
LIMITERS = word_set(
    "former ex fake false counterfeit bogus so-called would-be alleged suspected attempted proposed planned "
    "potential possible only almost nearly except few half non mock"
)
CONDITIONS = word_set("if unless provided providing assuming supposing whether pending")

PLAIN_SPEECH = verb_forms(
    "say/said tell/told announce report confirm state add note show/showed/shown write/wrote/written explain"
)
SPEECH = (
    PLAIN_SPEECH
    | verb_forms(
        "claim allege argue assert insist contend maintain warn admit acknowledge concede suggest predict forecast "
        "estimate reveal disclose declare testify tweet post reply respond comment complain stress emphasize recall "
        "conclude find/found indicate promise vow ask continue observe remark joke hear/heard"
    )
    | {"according"}
)

BE = word_set("be is am are was were been being 's 're 'm")
AUXILIARIES = BE | MODALS | word_set("have has had having 've do does did")
ARTICLES = word_set("a an the")
FIRST_AND_SECOND_PERSON = word_set("i me my mine myself we us our ours ourselves you your yours")
THIRD_PERSON = word_set("he him his she her hers it its they them their theirs")
PRONOUNS = FIRST_AND_SECOND_PERSON | THIRD_PERSON | word_set("this that these those")
RELATIVE_PRONOUNS = word_set("who whom which that whose where when")
COORDINATORS = word_set("and but or nor yet")
PREPOSITIONS = word_set(
    "about above across after against along amid among around as at before behind below beside between beyond by "
    "despite during for from in inside into like near of off on onto outside over per since than through "
    "throughout to toward towards under until upon via with within without"
)
FUNCTION_WORDS = (
    AUXILIARIES | ARTICLES | PRONOUNS | RELATIVE_PRONOUNS | COORDINATORS | PREPOSITIONS | NEGATIONS
) | word_set(
    "also so then there here what why how while because although though if unless some any each both such "
    "very just too up down out own himself herself itself themselves however meanwhile now still already s"
)
# A sentence that ends in one of these has nearly always lost its end.
OPEN_ENDINGS = word_set("to of with for from at by as including according and but that is are was were the a")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = word_set("january february march april may june july august september october november december")
