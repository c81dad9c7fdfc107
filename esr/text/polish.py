"""Capital letter, full stop and paired marks for a sentence made of pieces."""

import re
from collections.abc import Callable

from esr.record import Span
from esr.text.lexicon import FUNCTION_WORDS
from esr.text.terms import CHAT_TAG, unwrap

_MARK = re.compile(
    r"(?P<opens>“|``|(?<![\w.,!?%])\"(?=\S)|(?<![\w.,!?'’])['‘](?=[A-Za-z]{2}|[AIa]\b|[$£€]|\d(?!\ds))"
    r"(?!(?:re|ve|ll|em)\b))|”|''|(?<=\S)\"(?!\w)|(?<=[\w.,!?%)])['’](?![\w'])"
)
_PAIRS = ('""', "''", "“”", "‘’")
_SIDE = r"(?:(?:far|second|top|bottom) )?(?:left|right|cent(?:re|er)|above|below|inset)"
_OF_A_PICTURE = re.compile(
    rf" \((?:(?:{_SIDE},? )?pictured[^()]*|{_SIDE}|file (?:photo|picture|image))\)"
    rf"|, pictured(?: [^,]{{1,80}})?(?:,|\.?$)|(?<=\d), {_SIDE}(?=,)"
)
_VOWEL_SOUND = re.compile(
    r"(?i:[ai]|o(?!n[ec])|e(?![uw])|u(?!ni|s[eu]|ti|k|r[ao]|[sn]?\b)|ho(?:ur|n[eo])|heir)|[AEFHILMNORSX][A-Z]{0,2}\b|8|1[18]\b"
)
# What is left of "Ann Lee, 44, said she would" when the age goes.
_SUBJECT_COMMA = re.compile(
    r"^((?:[^\s,]+ ){0,5}[A-Z][\w-]+),(?= (?:is|was|has|had|will|sa(?:id|ys) (?:s?he|it|that))\b[^,]*$)"
)
_ASKS = re.compile(
    r"(?:(?:How|Why|What|When|Where) (?:do|does|did|is|are|will|would|can|should) (?!not\b)"
    r"|(?:Do|Did|Are|Will|Would|Can|Could|Have) (?:you|u|we|I) )(?!.*\b(?:is|was)\b)"
)
_ENDED = re.compile(r"[.!?…][\"”’']?$")


def quoted_spans(sentence: str) -> list[Span]:
    """The spans that a pair of quotation marks encloses, marks included."""
    opened: dict[bool, int] = {}
    spans: dict[int, int] = {}
    # The last quotation closed by an apostrophe that may be a plural's, as in 'the twins' mother is here'.
    doubtful = None
    for mark in _MARK.finditer(sentence):
        single = mark[0] in "'‘’"
        if mark["opens"]:
            opened[single] = mark.start()
        elif single in opened:
            spans[start := opened.pop(single)] = mark.end()
            doubtful = start if _is_possessive(mark) else None
        elif single and doubtful is not None and not _is_possessive(mark):
            spans[doubtful], doubtful = mark.end(), None
    return sorted(spans.items())


def quotations_in(sentence: str) -> list[tuple[Span, str]]:
    """Each quotation with its two marks. One may run on from the sentence before, or into the next."""
    found = [((a, b), sentence[a] + sentence[b - 1]) for a, b in quoted_spans(sentence)]
    for mark in _MARK.finditer(sentence):
        pair = next((pair for pair in _PAIRS if mark[0] == pair[0 if mark["opens"] else 1]), None)
        if pair and not any(a <= mark.start() < b for (a, b), _ in found):
            if mark["opens"]:
                found.append(((mark.start(), len(sentence)), pair))
            elif sentence[mark.start() - 1] in ",.!?":
                found.append(((0, mark.end()), pair))
    return found


def _is_possessive(mark: re.Match[str]) -> bool:
    return mark[0] in "'’" and mark.string[mark.start() - 1] == "s" and mark.string[mark.end() :][:1] == " "


def _without_stray_marks(sentence: str) -> str:
    edges = {edge for span in quoted_spans(sentence) for edge in span}
    sentence = _MARK.sub(
        lambda m: m[0] if (m.start() if m["opens"] else m.end()) in edges or _is_possessive(m) else "", sentence
    )
    sentence = re.sub(r"(?<=\w)\.\.$", ".", sentence)
    if sentence.count("(") != sentence.count(")"):
        sentence = re.sub(r"[()]", "", sentence)
    return " ".join(sentence.split())


def in_mid_sentence(text: str) -> str:
    """The text without the capital letter of a first word that is no name."""
    first = text.partition(" ")[0]
    return text[0].lower() + text[1:] if first.istitle() and first != "I" and first.lower() in FUNCTION_WORDS else text


def finish(sentence: str, style: str) -> str:
    sentence = unwrap(CHAT_TAG.sub("", _OF_A_PICTURE.sub("", sentence))) or unwrap(sentence)
    sentence = _SUBJECT_COMMA.sub(r"\1", sentence)
    sentence = _without_stray_marks(sentence) or sentence
    sentence = re.sub(r" (?=[,;.!?](?: |$))", "", sentence)
    sentence = re.sub(r"(?<=\w)[,;:]+([\"”’']?)$", r"\1", sentence)
    sentence = re.sub(r"^(\W?)([a-z][a-z'’-]*(?=[\s,:]|$))", lambda m: m[1] + m[2].capitalize(), sentence)
    if style == "headline":
        return re.sub(r"(?<=\w\w|.[%)])\.$", "", sentence)
    if _ENDED.search(sentence) or not sentence:
        return sentence
    return sentence + ("?" if _ASKS.match(sentence) else ".")


def mend(sentence: str, source: str) -> str:
    """Repair what rewriting disturbs: "an survey", "£ 5", "a 3 1 win". What the source has stays as it is."""
    known = " ".join(source.lower().split())

    def repair(pattern: str, mended: Callable[[re.Match[str]], str], text: str) -> str:
        return re.sub(
            pattern, lambda m: m[0] if re.search(rf"(?<!\w){re.escape(m[0].lower())}", known) else mended(m), text
        )

    sentence = re.sub(r"\b(the|an?|of|to|and) \1\b", r"\1", sentence)
    for compound in re.findall(r"\w+(?:[-–]\w+)+", source):
        if re.sub(r"[-–]", " ", compound) not in source:
            parted = re.sub(r"[-–]", "(?: | ?[-–] ?)", compound)
            sentence = re.sub(rf"\b{parted}\b", compound, sentence)
    sentence = repair(r"[$£€¥] \d|\w+ / \w|\w+ '(?= )|\d+ %", lambda m: m[0].replace(" ", ""), sentence)
    return repair(
        r"(?<![\w'’-])(^An?|an?) (\w+)", lambda m: f"{m[1][0]}{'n' * bool(_VOWEL_SOUND.match(m[2]))} {m[2]}", sentence
    )
