"""Which different words say the same thing, and which say the opposite."""

from functools import lru_cache

from esr.text.terms import stem

_IRREGULAR = """
be:is,am,are,was,were,been,being,'re,'m have:has,had,having,'ve do:does,did,done not:n't,nt will:wo,'ll can:ca
say:says,said tell:told buy:bought sell:sold win:won lose:lost rise:rose,risen fall:fell,fallen take:took,taken
make:made give:gave,given get:got,gotten go:goes,went,gone come:came see:saw,seen find:found leave:left pay:paid,pays
hold:held keep:kept lead:led meet:met run:ran send:sent spend:spent build:built bring:brought begin:began,begun
break:broke,broken choose:chose,chosen grow:grew,grown know:knew,known speak:spoke,spoken steal:stole,stolen
strike:struck seek:sought shoot:shot sink:sank,sunk slide:slid think:thought throw:threw,thrown write:wrote,written
withdraw:withdrew,withdrawn draw:drew,drawn drive:drove,driven fight:fought flee:fled fly:flew,flown,flies feel:felt
catch:caught become:became die:died,dies,dying,dead,death,deaths sue:sued,sues,suing,lawsuit,suit eye:eyes,eyed
stand:stood teach:taught wear:wore,worn hear:heard hide:hid,hidden freeze:froze,frozen shrink:shrank,shrunk
uphold:upheld lay:laid,lays swing:swung man:men woman:women child:children person:people wife:wives life:lives
use:used,uses,using try:tried,tries deny:denial percent:pct,pc million:mln,mn billion:bln,bn
"""
_SYNONYMS = """
buy acquire purchase acquisition takeover | rise increase climb gain jump surge soar grow up higher
fall drop decline decrease slip slide dip down lower tumble slump sink plunge | raise boost lift hike increase
cut reduce lower trim slash | say report post announce state tell | profit earnings income | sales revenue
probe investigate investigation inquiry | name appoint hire tap | quit resign | start begin launch open
end finish close conclude | close shut | halt stop suspend | beat top exceed | estimate expectation forecast outlook
deal agreement pact accord | firm company business | chief head boss leader | approve clear approval back
unit division subsidiary arm | job position worker employee staff | kill die | injure hurt wound
unveil reveal introduce | show reveal | big large | plan aim intend | talk negotiation discussion
plant factory | car vehicle auto | home house | share stock | get receive win secure | seek ask request
mull consider weigh explore eye | expect see forecast predict | source person | police cop officer
"""
_OPPOSITES = """
rise/fall raise/cut win/lose profit/loss buy/sell before/after approve/reject accept/reject open/close
guilty/innocent more/less more/fewer above/below best/worst first/last high/low strong/weak hire/fire
confirm/deny admit/deny support/oppose allow/ban beat/miss increase/decrease import/export north/south east/west
legal/illegal safe/unsafe likely/unlikely able/unable convict/acquit alive/die survive/die start/end pass/fail
succeed/fail positive/negative widen/narrow expand/shrink upgrade/downgrade large/small better/worse
"""

_BASE_FORMS = {
    form: base for base, _, forms in (entry.partition(":") for entry in _IRREGULAR.split()) for form in forms.split(",")
}


@lru_cache(maxsize=100_000)
def lemma(word: str) -> str:
    """What all inflections of a folded word share. British spellings give the American one's."""
    if len(word) > 5:
        word = word.replace("our", "or").replace("isation", "ization").replace("ised", "ized")
    return stem(_BASE_FORMS.get(word, word))


def _same_meaning() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for group in _SYNONYMS.replace("\n", "|").split("|"):
        lemmas = {lemma(word) for word in group.split()}
        for member in lemmas:
            found.setdefault(member, set()).update(lemmas)
    return found


_SAME = _same_meaning()
_PAIRS = [[lemma(word) for word in pair.split("/")] for pair in _OPPOSITES.split()]


def synonyms(word: str) -> set[str]:
    """The lemmas that a lemma can stand for, itself included."""
    return _SAME.get(word) or {word}


@lru_cache(maxsize=10_000)
def opposites(word: str) -> frozenset[str]:
    same = synonyms(word)
    return frozenset(w for a, b in _PAIRS for x, y in ((a, b), (b, a)) if x in same for w in synonyms(y)) - same


def is_form_of_name(name: str, other: str) -> bool:
    """Whether one folded word is a country's adjective of the other, or cuts it short: Brazil, Brazilian."""
    short, long = sorted((name, other), key=len)
    if frozenset((name, other)) in _NATIONS:
        return True
    return any(long == root + end for root in (short, short[:-1]) for end in _ENDINGS if len(root) > 3)


_ENDINGS = ("n", "an", "ian", "ese", "i", "ish", "s", "y", "ns", "ans", "ians")
_NATIONS = {
    frozenset(pair.split("/"))
    for pair in [
        "britain/british",
        "uk/british",
        "uk/britain",
        "france/french",
        "spain/spanish",
        "netherlands/dutch",
        "switzerland/swiss",
        "denmark/danish",
        "sweden/swedish",
        "norway/norwegian",
        "finland/finnish",
        "ireland/irish",
        "poland/polish",
        "greece/greek",
        "turkey/turkish",
        "belgium/belgian",
        "portugal/portuguese",
        "thailand/thai",
        "scotland/scottish",
        "wales/welsh",
        "england/english",
        "us/american",
        "us/america",
        "afghanistan/afghan",
    ]
}
