"""Capital letter, full stop and paired marks for a sentence made of pieces."""

import re
from collections.abc import Callable

from esr.text.terms import unwrap

_PAIRS = [
    (re.compile(r"\("), re.compile(r"\)")),
    (re.compile(r"“|``|(?<![\w.,!?%])\"(?=\S)"), re.compile(r"”|''|(?<=\S)\"(?!\w)")),
    (
        re.compile(r"(?<![\w.,!?'])['‘](?=[A-Za-z]{2}|[AIa]\b)(?!(?:re|ve|ll|em)\b)"),
        re.compile(r"(?<=[^\W_s]|[.,!?])['’](?![\w'])|(?<=s)['’](?=$|[.,])"),
    ),
]
_VOWEL_SOUND = re.compile(
    r"(?i:[ai]|o(?!n[ec])|e(?![uw])|u(?!ni|s[eu]|ti|k|r[ao]|[sn]?\b)|ho(?:ur|n[eo])|heir)|[AEFHILMNORSX][A-Z]{0,2}\b|8|1[18]\b"
)
# What is left of "Ann Lee, 44, said she would" when the age goes.
_SUBJECT_COMMA = re.compile(
    r"^((?:[^\s,]+ ){0,5}[A-Z][\w-]+),(?= (?:is|was|has|had|will|sa(?:id|ys) (?:s?he|it|that))\b[^,]*$)"
)
_ENDED = re.compile(r"[.!?…][\"”’']?$")


def finish(sentence: str, style: str) -> str:
    sentence = unwrap(sentence)
    sentence = _SUBJECT_COMMA.sub(r"\1", sentence)
    for opener, closer in _PAIRS:
        if len(opener.findall(sentence)) != len(closer.findall(sentence)):
            sentence = " ".join(closer.sub("", opener.sub("", sentence)).split()) or sentence
    sentence = re.sub(r" (?=[,;.!?](?: |$))", "", sentence)
    sentence = re.sub(r"(?<=\w)[,;:]+([\"”’']?)$", r"\1", sentence)
    sentence = re.sub(r"^(\W?)([a-z][a-z'’-]*(?=[\s,:]|$))", lambda m: m[1] + m[2].capitalize(), sentence)
    if style == "headline":
        return re.sub(r"(?<=\w\w|.[%)])\.$", "", sentence)
    return sentence if _ENDED.search(sentence) or not sentence else f"{sentence}."


def mend(sentence: str, source: str) -> str:
    """Repair what rewriting disturbs: "an survey", "£ 5", "a 3 1 win". What the source has stays as it is."""
    known = " ".join(source.lower().split())

    def repair(pattern: str, mended: Callable[[re.Match[str]], str], text: str) -> str:
        return re.sub(
            pattern, lambda m: m[0] if re.search(rf"(?<!\w){re.escape(m[0].lower())}", known) else mended(m), text
        )

    sentence = re.sub(r"\b(the|an?|of|to|and) \1\b", r"\1", sentence)
    for compound in re.findall(r"\w+(?:[-–]\w+)+", source):
        if (parted := re.sub(r"[-–]", " ", compound)) not in source:
            sentence = re.sub(rf"\b{parted}\b", compound, sentence)
    sentence = repair(r"[$£€¥] \d|\w+ / \w|\w+ '(?= )|\d+ %", lambda m: m[0].replace(" ", ""), sentence)
    return repair(
        r"(?<![\w'’-])(^An?|an?) (\w+)", lambda m: f"{m[1][0]}{'n' * bool(_VOWEL_SOUND.match(m[2]))} {m[2]}", sentence
    )
