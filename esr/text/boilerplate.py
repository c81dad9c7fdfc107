"""The sentences that come with a text without being its content: titles, bylines, captions, the frame of an e-mail."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sized
from itertools import groupby

from esr.record import Record, Span
from esr.text.lines import BULLET, GREETING, MAIL_HEADER, RULE, SIGN_OFF, lines
from esr.text.segment import bodies, speakers
from esr.text.terms import CHAT_TAG, count_words

_NAME = r"[A-Z][\w.'’-]*"
_PICTURE = r"(?i:photo(?:graph)?|image|picture|illustration|video|graphic)s?"
# What marks a whole line, however many sentences it has.
_LABELLED_LINE = re.compile(
    r"^(?:#{1,6}\s|!\["
    rf"|[(\[]?(?:{_PICTURE}(?: (?i:credit|source))?|Caption|Credit|Pictured|Sources?|Tags|Related)\s?:"
    r"|[(\[]?(?:Fig(?:ure|\.)|Table|Chart|Exhibit) \d[\d.]*\s?(?:[:.–—-]|\s[A-Z])|(?:Image|Media) (?:caption|copyright)"
    r"|(?:Published|Updated|Posted|Last updated|PUBLISHED|UPDATED)\b.{0,20}\d|(?:Title|Headline|Authors?|Byline):\s"
    rf"|(?:By|BY|Written by|Reporting by) {_NAME}(?:,? (?:{_NAME}|and|for|in|de|van))+"
    r"(?:\.?$| ?[|•·–—-] |, (?:\w+ ){0,2}(?i:writer|reporter|correspondent|editor)\b))"
    rf"|[.(\[|] ?{_PICTURE}(?: by|:| credit| courtesy) [^.]{{3,60}}\.?$"
    r"|\((?:[\w .]+/)?(?:AP Photo|Getty Images)[^)]*\)$"
)
_NOTICE = re.compile(
    r"^\W*(?:scroll down for\b|click here|to unsubscribe\b"
    r"|(?:read|see) (?:more|also)\b ?(?::|\W*$|here)|advertisement\W*$|share this\b"
    r"|(?:sign up|subscribe) (?:for|to) (?:our|the) .{0,30}newsletter|follow (?:us|\S+ \S+) on (?:twitter|facebook)"
    r"|(?:copyright )?©|copyright (?:\(c\) )?\d{4}|sent from my \w+|page \d+(?: of \d+)?\W*$|watch(?: video)?:"
    r"|media playback is|this (?:material|article) may not be|e-mail to a friend)"
    r"|all rights reserved|contributed to this (?:report|story|article)|you are not the intended recipient"
    r"|\bthis (?:e-?mail|message|communication)\b.{0,80}\b(?:confidential|privileged|in error|intended (?:solely|only))"
    r"|\b(?:notify|contact) the sender\b|\b(?:integrity of|liable for) th(?:is|e) (?:message|e-?mail)\b",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:thanks?(?: you)?(?: (?:so|very) much| again| a lot| in advance)?(?: for your (?:\w+ )?\w+)?"
    r"|(?:hi|hello|hey|bye)(?: \w+)?|h+m+|(?:ha|he){2,}h?|lo+l|xd+|wo+w|omg|o+h+|wait|:-?[dpo]"
    r"|(?:i )?hope (?:you(?: are|['’]re)|all is|this (?:\S+ )?finds you) (?:doing )?well"
    r"|(?:if you have )?any (?:\w+ )?questions(?: or \w+)?,? "
    r"(?:please|feel free|just|let|call|do not|don['’]t)\b.{0,90}"
    r"|(?:please )?(?:feel free to |do not hesitate to )?(?:let \w+ know|call|contact)\b.{0,50}"
    r"(?:if you have|with) (?:any )?(?:\w+ )?questions.{0,25})\W*",
    re.IGNORECASE | re.DOTALL,
)
_EARLIER_MAIL = re.compile(r"[-_ ]{2,}(?i:original message|forwarded)|On .{6,120} wrote:$|Begin forwarded message")
_ENDED = re.compile(r"(?:[.!?…:;,]|--|—)[\s\"”’')\]*_]*(?:\[\d+\])*$")
_POINTS_AT_PICTURE = re.compile(
    r"^[A-Z][\w'’-]*(?: [a-z][\w'’-]*){0,2}(?<!said)(?<!added):\s[A-Z]|\bpictured\b|[(,] ?(?:left|right)[),]"
)
_PERSONAL = re.compile(r"(?:I|We|My|Our|Please|Can|Could)\b")
_POSTSCRIPT = re.compile(r"P\.? ?S\b")

_LONGEST_LABELLED_LINE = 320
_LONGEST_HEADING = 24
_LONGEST_SIGNATURE_LINE = 10
# A reply with fewer words of its own ("FYI, see below") only passes on the message under it.
_SHORTEST_REPLY = 8


def boilerplate(text: str, sentences: list[Span]) -> set[int]:
    """The numbers of the sentences that are not the text's own content. It is never all of them."""
    if len(sentences) < 2:
        return set()
    page, found = _Page(text, sentences), set[int]()
    for rule in (page.notices, page.labelled, page.signatures, page.earlier_mail, page.captions, page.headings):
        content = [number for number in range(len(sentences)) if number not in found]
        if len(more := found.union(rule(content))) < len(sentences):
            found = more
    return found


def content_of(record: Record) -> list[int]:
    """The numbers of a record's other sentences. Each of its documents is judged on its own."""
    found: list[int] = []
    for document, members in groupby(range(len(record.sentences or [])), record.document_of):
        start, end = record.documents[document].span if record.documents else (0, len(record.text))
        numbers = list(members)
        spans = [(a - start, b - start) for a, b in map(record.sentence_span, numbers)]
        hidden = boilerplate(record.text[start:end], spans)
        found += [number for place, number in enumerate(numbers) if place not in hidden]
    return found


def is_article(record: Record, content: Sized | None = None) -> bool:
    """Whether the summary is prose from several sentences. A caller that has found the `content` passes it."""
    return record.settings.style == "prose" and len(content_of(record) if content is None else content) > 1


def is_courtesy(sentence: str) -> bool:
    return bool(_COURTESY.fullmatch(sentence) or GREETING.fullmatch(sentence))


class _Page:
    """Each rule takes the sentences that still count as content, and gives those that it finds are not."""

    def __init__(self, text: str, sentences: list[Span]) -> None:
        self.sentences = [text[start:end] for start, end in sentences]
        self.bodies = [text[start:end] for start, end in bodies(text, sentences)]
        self.is_dialogue = any(labels := speakers(text, sentences))
        self.spoken = [label is not None for label in labels]
        spans = lines(text)
        self.lines = [text[start:end] for start, end in spans]
        self.line_of = [max(0, bisect_right(spans, start, key=lambda span: span[0]) - 1) for start, _ in sentences]
        starts, ends = {start for start, _ in spans}, {end for _, end in spans}
        self.opens_line = [start in starts for start, _ in sentences]
        self.fills_lines = [start in starts and end in ends for start, end in sentences]

    def notices(self, content: list[int]) -> Iterator[int]:
        for number in content:
            body = CHAT_TAG.sub("", self.bodies[number]).strip()
            wordless = not any(character.isalnum() for character in body)
            if wordless or _NOTICE.search(body) or is_courtesy(body):
                yield number

    def labelled(self, content: list[int]) -> Iterator[int]:
        is_mail = any(line.startswith(("From:", "Subject:")) for line in self.lines)
        marked = {
            n
            for n, line in enumerate(self.lines)
            if len(line) <= _LONGEST_LABELLED_LINE
            and (_LABELLED_LINE.search(line) or (is_mail and MAIL_HEADER.match(line)))
        }
        # A line of equals signs underlines a heading.
        marked |= {n - 1 for n, line in enumerate(self.lines) if RULE.fullmatch(line) and line[0] == "="}
        return (number for number in content if self.line_of[number] in marked)

    def signatures(self, content: list[int]) -> Iterator[int]:
        """A sign-off and the short lines under it."""
        signing = False
        for number, sentence in enumerate([] if self.is_dialogue else self.sentences):
            closing = SIGN_OFF.match(sentence)
            rest = sentence[closing.end() :].split() if closing else []
            signs = closing and (not rest or (closing[0][-1] == "," and all(w[0].isupper() for w in rest[:2])))
            if number and self.opens_line[number] and (sentence == "--" or (signs and len(rest) < 5)):
                signing = True
            elif _is_prose(sentence) or _POSTSCRIPT.match(sentence):
                signing = False
            if signing:
                yield number

    def earlier_mail(self, content: list[int]) -> Iterator[int]:
        """The message that a reply quotes: lines that open with ">", or all that follows its header."""
        markers = {n for n, line in enumerate(self.lines) if _EARLIER_MAIL.match(line)}
        first = self.line_of[content[0]]
        headers = {n for n, line in enumerate(self.lines) if n > first and line.startswith("From: ")}
        quoted = {n for n, line in enumerate(self.lines) if line.startswith(">")}
        if markers or headers:
            quoted = quoted or {*range(min(markers | headers), len(self.lines))}
        elif quoted.isdisjoint((first, len(self.lines) - 1)) and not GREETING.match(self.lines[0]):
            return  # In the middle of an article, ">" sets off a quotation.
        own = [n for n in content if self.line_of[n] not in quoted and self.line_of[n] not in markers]
        replies = sum(count_words(self.sentences[n]) for n in own) >= _SHORTEST_REPLY
        hidden = {*markers, *(quoted if replies else [])}
        yield from (number for number in content if self.line_of[number] in hidden)

    def captions(self, content: list[int]) -> list[int]:
        """In scraped news, a caption or byline was given a detached full stop, unless all the text is tokenized."""
        detached = [n for n in content if self.sentences[n].endswith(" .")]
        attached = sum(bool(re.search(r"[a-z]{3}\.['’\"”]?$", self.sentences[n][-6:])) for n in content)
        if not detached or attached < max(2, len(detached) / 8) or self.is_dialogue:
            return []
        # A caption gets no stop after a quotation mark or bracket, and one of two sentences gets it only at its end.
        unstopped = [n for n in content if self.sentences[n][-1] in "'’\"”)" and not _is_ended(self.sentences[n])]
        first_halves = [n - 1 for n in detached if n and _POINTS_AT_PICTURE.search(self.sentences[n - 1])]
        return detached + unstopped + first_halves

    def headings(self, content: list[int]) -> Iterator[int]:
        """Short lines without closing punctuation, in a text that otherwise has it. A list's items are content."""
        open_ended = {n for n in content if not _is_ended(self.sentences[n])}
        prose = sum(len(self.sentences[n]) for n in content if n not in open_ended or self._is_item(n))
        if not self.is_dialogue and 2 * prose < sum(len(self.sentences[n]) for n in content):
            return
        listing = False
        for number in content:
            sentence = self.sentences[number]
            asks = sentence.endswith(("?", "!")) and number == content[0] and _is_title_case(sentence)
            listing = sentence.endswith(":") or (listing and number in open_ended)
            if not (self.fills_lines[number] and (asks or number in open_ended)) or listing or self.spoken[number]:
                continue
            longest = _LONGEST_HEADING if number != content[-1] else _LONGEST_SIGNATURE_LINE // 2
            plain = not (sentence[0].islower() or _PERSONAL.match(sentence) or self._is_item(number))
            if count_words(sentence) <= longest and (plain or self._is_numbered_heading(number)):
                yield number

    def _is_item(self, number: int) -> bool:
        return 0 <= number < len(self.sentences) and BULLET.match(self.sentences[number]) is not None

    def _is_numbered_heading(self, number: int) -> bool:
        """ "2. Methods" has prose on both sides, where an item of a list has another item."""
        return self.sentences[number][0].isdigit() and not (self._is_item(number - 1) or self._is_item(number + 1))


def _is_prose(line: str) -> bool:
    items = line.split()
    return len(items) > _LONGEST_SIGNATURE_LINE or (_is_ended(line) and sum(map(str.islower, items)) > 1)


def _is_ended(sentence: str) -> bool:
    return _ENDED.search(sentence[-24:]) is not None


def _is_title_case(line: str) -> bool:
    long_words = [word for word in line.split() if len(word) > 3]
    return len(long_words) > 1 and not any(word[0].islower() for word in long_words)
