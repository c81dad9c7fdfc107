"""Capital letter, full stop and paired marks for a sentence made of pieces."""

import re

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
_ENDED = re.compile(r"[.!?…][\"”’']?$")


def finish(sentence: str, style: str) -> str:
    sentence = " ".join(sentence.split())
    for opener, closer in _PAIRS:
        if len(opener.findall(sentence)) != len(closer.findall(sentence)):
            sentence = " ".join(closer.sub("", opener.sub("", sentence)).split()) or sentence
    sentence = re.sub(r" (?=[,;.!?](?: |$))", "", sentence)
    sentence = re.sub(r"(?<=\w)[,;:]+([\"”’']?)$", r"\1", sentence)
    sentence = re.sub(r"^(\W?)([a-z][a-z'’-]*(?=[\s,:]|$))", lambda m: m[1] + m[2].capitalize(), sentence)
    if style == "headline":
        return re.sub(r"(?<=\w\w|.[%)])\.$", "", sentence)
    return sentence if _ENDED.search(sentence) or not sentence else f"{sentence}."


def mend_articles(sentence: str, source: str) -> str:
    """ "an online survey" without "online" is "a survey". Pairs that the source has are right as they are."""
    known = " ".join(source.lower().split())

    def mend(match: re.Match[str]) -> str:
        if re.search(rf"\b{re.escape(match[0].lower())}", known):
            return match[0]
        return f"{match[1][0]}{'n' * bool(_VOWEL_SOUND.match(match[2]))} {match[2]}"

    return re.sub(r"(?<![\w'’-])(^An?|an?) (\w+)", mend, sentence)
