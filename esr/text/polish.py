"""Capital letter, full stop and paired marks for a sentence made of pieces."""

import re

_PAIRS = [
    (re.compile(r"\("), re.compile(r"\)")),
    (re.compile(r"“|``|(?<![\w.,!?%])\"(?=\S)"), re.compile(r"”|''|(?<=\S)\"(?!\w)")),
    (re.compile(r"(?<![\w.,!?'])['‘](?=[A-Za-z]{3}|[AI]\b|[A-Z][a-z])"), re.compile(r"(?<=[^\W_s]|[.,!?])['’](?![\w'])|(?<=s)['’](?=$|[.,])")),
]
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
