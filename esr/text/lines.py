"""What a line's shape says: that hard wrapping broke it, or that it is a bullet, a turn or part of a letter."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from esr.record import Span
from esr.text.lexicon import ARTICLES, COORDINATORS, FUNCTION_WORDS, PREPOSITIONS

LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
BULLET = re.compile(r"(?:[-*+–—]\s|[•◦▪‣·●]|\(?\d{1,2}[.)]\s|#{1,6}\s|>[> ]*)\s*")
SPEAKER = re.compile(
    r"(?:\[[\d:/., APM-]{4,24}\] ?|\d\d?:\d\d(?::\d\d)? )?"
    r"((?:[A-Z][\w.'’-]*|#\w+#)(?: [A-Z0-9][\w.'’-]*){0,2}):(?=\s+\S|(?<=[a-z]:)[^\W_])"
)
MAIL_HEADER = re.compile(r"(?:From|To|Cc|CC|Bcc|Date|Sent|Subject|Reply-To|Importance|Attachments?):\s")
GREETING = re.compile(
    r"(?:(?:Hi|Hello|Hey|Dear|Greetings|Good (?i:morning|afternoon|evening))"
    r"(?:,? (?:[A-Z][\w.'’-]*|all|and|there|team|everyone|folks|guys|colleagues)){0,5}(?: ?[,:!]| -+|$)"
    r"|(?:[A-Z][a-z]+(?: (?:and|&) |/)?){1,3}(?:[,:]| ?-+)(?=\s\s|$))(?=\s+[A-Z]|$)"
)
SIGN_OFF = re.compile(
    r"(?:(?:(?:best|kind|warm|warmest|many|with) )*(?:regards|wishes|thanks)(?: again| in advance)?|thank you|best|"
    r"cheers|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|yours|all the best|take care|ciao)\b[,.!]?",
    re.IGNORECASE,
)
RULE = re.compile(r"[-=_*~ ]{2,}")

_SHORTEST_WRAPPED_LINE = 50
_LONGEST_WRAPPED_LINE = 140
# Lines set in a proportional font differ this much in their number of characters.
_RAGGEDNESS = 0.8
_LEADS_ON = ARTICLES | COORDINATORS | PREPOSITIONS


def trim(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def lines(text: str) -> list[Span]:
    """The lines that are not blank, trimmed."""
    return [trim(text, *match.span()) for match in LINE.finditer(text) if not match[0].isspace()]


def blocks(text: str) -> Iterator[Span]:
    """Runs of lines that only hard wrapping has broken."""
    spans = lines(text)
    pairs = [(text[a:b], text[b:c], text[c:d]) for (a, b), (c, d) in pairwise(spans)]
    broken = [len(line) for line, gap, following in pairs if following[0].islower() and not _is_blank_line(gap)]
    width = median(broken) if len(broken) > 1 else None
    first = 0
    for number, (_, end) in enumerate(spans):
        if number == len(pairs) or not _wraps(*pairs[number], width):
            yield spans[first][0], end
            first = number + 1


def _is_blank_line(gap: str) -> bool:
    return len(f".{gap}.".splitlines()) > 2


def _stands_alone(line: str) -> bool:
    return bool(MAIL_HEADER.match(line) or RULE.fullmatch(line) or (line[0].isupper() and SIGN_OFF.fullmatch(line)))


def _wraps(line: str, gap: str, following: str, width: float | None) -> bool:
    """Whether `following` continues `line`, in a text whose wrapped lines are about `width` long."""
    if _is_blank_line(gap) or line.startswith(("#", ">")) or line.endswith(":") or GREETING.fullmatch(line):
        return False
    if BULLET.match(following) or SPEAKER.match(following) or _stands_alone(line) or _stands_alone(following):
        return False
    last, first = line.rpartition(" ")[2], following.partition(" ")[0]
    if following[0].islower() or line.endswith(",") or last in _LEADS_ON:
        return True
    opens_sentence = first.istitle() and first != "I" and first.lower() in FUNCTION_WORDS and last[-1] not in ";-–—"
    if opens_sentence or last.endswith(("?", "!")) or (line.isupper() and not following.isupper()):
        return False
    filled = len(line) + 1 + len(first)
    if width:
        return filled >= _RAGGEDNESS * width
    fits = max(_SHORTEST_WRAPPED_LINE, _RAGGEDNESS * len(following)) <= filled <= _LONGEST_WRAPPED_LINE
    return fits and not line.istitle()
