"""Sentences and tokens, as spans into a text that is never altered."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import sentencex

from esr.record import Span
from esr.text.lexicon import word_set
from esr.text.lines import BULLET, GREETING, SPEAKER, blocks, trim
from esr.text.terms import BROKEN_WORD

# "(CNN) -- " or "LONDON, England (Reuters) - ", which open a news story without being part of it.
DATELINE = re.compile(
    r"(?:[A-Z][\w.,' -]{0,40})?\((?:[A-Z][\w.]*\s?){1,3}\)\s*(?:--|[-–—])\s*|\([A-Z]{2,5}\)\s*(?=[A-Z\"“])"
    r"|(?:[A-Z][\w.,'-]* ){1,4}\([A-Z]{2,5}\)(?=[A-Z\"“])"
    r"|[A-Z]{4,}(?: [A-Z]{2,}){0,2}(?:, [A-Z][\w. ]{1,20}){0,2} ?(?:--|[–—]|- )\s*(?=[A-Z\"“])"
)

# Hidden from the splitter, which would keep a quotation of many sentences in one piece.
_QUOTES = re.compile(r"[\"“”‘`]|(?<!\w)['’]|['’](?!\w)")
# So is a bracket that nothing closes soon, and an item's mark, after which it would take the rest for one sentence.
_BRACKETS = re.compile(
    r"(?<!\S)(?:\(?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})\)|•)(?=\s)|(?P<pair>\([^()]{0,200}\)|\[[^\[\]]{0,200}\])|[()\[\]]"
)
# In cased text, a small letter shows that the stop before it closed "approx." or a scraped line, not a sentence.
_ABBREVIATED = re.compile(r"(?:\b[A-Za-z]{1,6}| )\.(?=\s+(?!(?:i|we|you|he|she|they|it|but|so|then|please)\b)[a-z]+\b)")
_CLOSERS = re.compile(r"(?:[\"”’')\]]|\s''(?!\w))*")
_CARRIES_ON = re.compile(
    r"(?:[ap]\.m\.\s+(?:[A-Z]{2,4}\b|\(|[A-Z][a-z]+day\b|Eastern|Pacific|Central|[a-z])"
    r"|[?!][\"”’')]+\s+[a-z]|\.\.\.\s+[a-z]|\b(?:Inc|Corp|Co|Ltd|Bros|Jr|Sr|[A-Z]\.[A-Z])\.\s*[a-z(,'’]"
    r"|\b(?:Ser|Pat|Pub|Sec|Vol|Art|Stat|Nos?|Figs?|FIGS?|U\.S)\.\s+(?:Nos?\.|Ser\.|Pat\.|L\.|\d))"
)
# A caption that ends in a quotation mark or bracket has no full stop, and scraped text may lack the space after one.
# The splitter also takes a few common words for abbreviations.
_UNMARKED_END = re.compile(
    r"(?<=[a-z][a-z])['’\"”)](?=\s+(?:The|An?|He|She|It|They|We|This|But|In|However|Scroll)\b[ ,] ?[a-z])"
    r"|(?<=[a-z]{3})[.!?](?=[A-Z][a-z]+,? [a-z])"
    r"|(?<=[a-z]{2})[.!?],(?= [A-Z][a-z]* [a-z])"
    r"|(?:\b(?:me|May|[Nn]o|ill|art|OK|ok|miss|arc)|\w['’][ts]|\dm)\.[\"”’')]*(?=\s+[\"“‘']?[A-Z])"
    r"|(?:Media playback is \w+ \w+ \w+ \w*\s?device|Scroll down for video)(?=\s+[A-Z\d\"“])"
)
_QUOTATION = re.compile(
    r"(?:“|``|(?<![\w.,!?])\"(?=\S))[^\"“”]{1,1500}?(?:(?=\n\s*[\"“]|(?<=[.!?])\s+[\"“]\w)|[\"”]|'')"
    r"|(?<![\w.,!?'])['‘](?=[A-Z])(?:[^'‘’]|(?<=\w)['’](?=\w)){1,1500}(?:(?<=\s)(?=['‘][A-Z])|['’])"
)
_HEADINGS = word_set("subject from to cc date sent re note update warning status summary title source location time")
_TOKEN = "|".join(
    [
        BROKEN_WORD,
        r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]'’”]",
        r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
        r"</?[a-z_]{1,20}>|-[LR][RSC]B-",
        r"(?:\p{L}\.){2,}|\p{Lu}\.(?= \p{Lu})",
        r"(?i:mrs?|ms|dr|prof|sen|rep|gov|gen|col|lt|sgt|capt|rev|st|jr|sr|inc|corp|co|ltd|bros|vs|etc|mt"
        r"|jan|feb|aug|sept?|oct|nov|dec)\.(?=\s*\S)|No\.(?= ?\d)",
        r"\d+(?:[.,:/]\d+)+\p{L}*",
        r"(?i:can(?=not\b)|\p{L}+?(?=n['’]t\b)|n['’]t\b)",
        r"(?i:(?:do|does|did|is|was|are|were|has|have|had|could|would|should)(?=nt\b))",
        r"(?i:(?<=[\w.])['’](?:s|re|ve|ll|d|m)\b|(?<= )['’](?:s|re|ve|ll)\b)",
        r"[\w\p{M}]+(?:(?:[&\u00ad]|\.(?=(?:com|org|net)\b)|['’](?!(?i:s|re|ve|ll|d|m)\b))[\w\p{M}]+)*",
        r"``|''|-{2,}|\.{2,}|[!?]+|\X",
    ]
)


def split_sentences(text: str) -> list[Span]:
    """The spans of the sentences. A bullet, heading or speaker's turn always starts a new one."""
    spans: list[Span] = []
    for start, end in blocks(text):
        block = text[start:end]
        marker = BULLET.match(block)
        cuts = [0]
        for cut in sorted(_boundaries(block)):
            if cut > (marker.end() if marker else 0) and _has_word(block[cuts[-1] : cut]):
                cuts.append(cut)
        if len(cuts) > 1 and not _has_word(block[cuts[-1] :]):
            cuts.pop()
        spans += [trim(text, start + a, start + b) for a, b in zip(cuts, [*cuts[1:], len(block)])]
    return spans


def _boundaries(block: str) -> Iterator[int]:
    masked = re.sub(r"\s", " ", _QUOTES.sub(" ", block))
    masked = _BRACKETS.sub(lambda match: match["pair"] or " " * len(match[0]), masked)
    is_cased = block[0].isupper() and not SPEAKER.match(block)
    for boundary in sentencex.get_sentence_boundaries("en", masked)[:-1]:
        cut = boundary["start_index"] + len(boundary["text"].rstrip())
        if is_cased and any(m.end() == cut for m in _ABBREVIATED.finditer(block, max(0, cut - 8), cut + 12)):
            continue
        if not any(m.start() < cut < m.end() for m in _CARRIES_ON.finditer(block, max(0, cut - 6), cut + 12)):
            yield closers.end() if (closers := _CLOSERS.match(block, cut)) else cut
    yield from (match.end() for match in _UNMARKED_END.finditer(block))
    if (greeting := GREETING.match(block)) and not SPEAKER.match(block):
        yield greeting.end()


def _has_word(text: str) -> bool:
    return any(character.isalnum() for character in text)


@cache
def _tokenizer() -> Any:
    from tokenizers import Regex, pre_tokenizers

    return pre_tokenizers.Split(Regex(_TOKEN), "removed", invert=True)


def split_tokens(text: str, sentence: Span) -> list[Span]:
    """The spans of a sentence's tokens, cut as the English treebanks cut them."""
    start, end = sentence
    pieces = _tokenizer().pre_tokenize_str(text[start:end])
    return [trim(text, start + a, start + b) for piece, (a, b) in pieces if not piece.isspace()]


def speakers(text: str, sentences: list[Span]) -> list[Span | None]:
    """The span of the label of each sentence's speaker. All are None unless the text is a dialogue."""
    labels = {
        start: label.span(1) if (label := SPEAKER.match(text, start, end)) and not _is_heading(label[1]) else None
        for start, end in sentences
        if not (before := text[max(0, start - 80) : start].rstrip(" \t")) or before[-1] in "\r\n"
    }
    turns = sum(label is not None for label in labels.values())
    if turns < 2 or 2 * turns <= len(labels):
        return [None] * len(sentences)
    current = None
    return [current := labels.get(start) or current for start, _ in sentences]


def _is_heading(label: str) -> bool:
    return label.lower() in _HEADINGS


def unmarked(text: str, sentence: Span) -> Span:
    """A sentence without any bullet or dateline."""
    start, end = sentence
    lead = BULLET.match(text, start, end) or DATELINE.match(text, start, end)
    return trim(text, lead.end(), end) if lead and text[lead.end() : end].strip() else sentence


def bodies(text: str, sentences: list[Span]) -> list[Span]:
    """Each sentence's own words, after any bullet, dateline or speaker's label."""
    return [
        trim(text, label[1] + 1, end) if label and label[0] >= start else unmarked(text, (start, end))
        for (start, end), label in zip(sentences, speakers(text, sentences))
    ]


def quotations(text: str) -> list[Span]:
    """The spans between quotation marks, marks included. A quotation left open ends with its line."""
    return [match.span() for match in _QUOTATION.finditer(text)]
