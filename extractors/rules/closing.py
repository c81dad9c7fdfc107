"""A frame that closes a sentence, found by its wording: the parser often hangs it on the wrong word."""

import re

from esr.text.lexicon import SPEECH, WEEKDAYS
from esr.tree import Tree

from .parts import Frame, Triple

_CONDITION = re.compile(
    r"(?:but )?(?:only )?(?:if|unless|provided|assuming|pending|subject to|depending on|(?:as|so) long as"
    r"|on (?:the )?condition|should (?:the|an?|it|he|she|they|you|we))\b"
)
_SOURCE = re.compile(r"according to\b|in the (?:opinion|view|words) of\b")
_DOUBT = re.compile(
    r"or so\b|(?:although|though|but) (?:this|that|it)\b.* (?:unconfirmed|unproven|unverified|disputed)"
)
_LONGEST_TAG = 10


def closing_frame(tree: Tree) -> Frame | None:
    """The words after the last comma, if they are a condition, a source or a doubt."""
    comma = max((p for p, token in enumerate(tree.tokens[:-2]) if token.text == ","), default=0)
    words = [p for p in range(comma + 1, len(tree)) if tree[p].upos != "PUNCT" or tree[p].tag == "HYPH"]
    items = [tree[p].lower for p in words]
    if comma < 3 or not words:
        return None
    wording, span = " ".join(items), {*range(words[0], words[-1] + 1)}
    if _CONDITION.match(wording):
        return Frame("condition", span)
    if _DOUBT.match(wording):
        return Frame("stance", span)
    while items and items[-1] in WEEKDAYS | {"on", "today", "yesterday"}:
        span.discard(words[len(items) - 1])
        items.pop()
    opens_phrase = tree[words[0]].upos not in ("CCONJ", "SCONJ", "ADP", "VERB", "AUX") and not tree[
        words[0]
    ].tag.startswith("W")
    is_verb = len(items) > 1 and (tree[words[len(items) - 1]].tag in ("VBD", "VBZ", "VBP") or items[-1] == "claims")
    if _SOURCE.match(wording) or (opens_phrase and is_verb and items[-1] in SPEECH and len(items) <= _LONGEST_TAG):
        return Frame("attribution", span)
    return None


def apply(frame: Frame, triple: Triple) -> bool:
    """Give a triple the frame if it lacks it. False for one from inside a condition, or with a tag's verb."""
    if triple.head in frame.words:
        misread = frame.kind == "attribution" and bool(triple.subject) and frame.words.isdisjoint(triple.subject)
        return frame.kind != "condition" and not misread
    unframed = not any(known.words & frame.words for known in triple.frames if known.kind != "restriction")
    if (
        unframed
        and triple.construction not in ("title", "possessive", "apposition")
        and frame.words.isdisjoint(triple.relation)
    ):
        triple.object = triple.object - frame.words
        triple.frames = [*(known for known in triple.frames if known.words.isdisjoint(frame.words)), frame]
    return True
