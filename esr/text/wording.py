"""A group of facts as a sentence: the gaps closed, pronouns and names made clear, and the speaker named."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from esr.record import Part, Qualifier, Span
from esr.text.grouping import Group
from esr.text.lexicon import FIRST_AND_SECOND_PERSON, MODALS, PREPOSITIONS, PRONOUNS, word_set
from esr.text.polish import finish, in_mid_sentence, quotations_in, quoted_spans
from esr.text.spans import offsets, runs
from esr.text.terms import unwrap, words

_THIRD_PERSON = {"am": "is", "'m": " is", "have": "has", "'ve": " has", "do": "does", "'ll": " will"}
_UNINFLECTED = (MODALS - {"'ll", "'d"}) | word_set("was had did got went saw made took came left bought")
_VERB = re.compile(r"\s*(['’]?[a-z]+?)(?=n['’]t|\b)", re.IGNORECASE)
# Left out alone, one of these would run two phrases together.
_BINDING = PREPOSITIONS | word_set("when where how what why")
_TAGS = ("attribution", "stance")


@dataclass
class Context:
    """What the reader has met: the summary's sentences so far, and the last one's subject."""

    said: list[str] = field(default_factory=list)
    subject: list[Span] = field(default_factory=list)


def render(group: Group, context: Context) -> str:
    speaker = group.main.marks.get("speaker")
    sentence = _Wording(group, context, names_speaker=True).sentence()
    if not speaker or (sentence.count(speaker.text) == 1 and not _is_personal(sentence)):
        return sentence
    return f"{speaker.text}: {finish(_Wording(group, context, names_speaker=False).sentence(), 'prose')}"


def _is_personal(sentence: str) -> bool:
    return not FIRST_AND_SECOND_PERSON.isdisjoint(words(sentence))


class _Wording:
    """With `names_speaker`, a speaker's "I" becomes their name wherever the verb can be made to agree."""

    def __init__(self, group: Group, context: Context, names_speaker: bool) -> None:
        self.group, self.text, self.main, self.context = group, group.text, group.main, context
        self.frames = [frame for shape in group.shapes for frame in shape.frames]
        self.names_speaker = names_speaker

    def sentence(self) -> str:
        sentence = self._literally() if self.main.literal else self._quoted(self._in_order())
        outside = {q.text: q for shape in self.group.shapes for q in shape.outside}.values()
        if "quotation" in self.main.marks:
            sentence = '"' + finish(sentence, "prose").strip('"“”') + '"'
        elif _is_personal(sentence) and any(frame.kind == "attribution" for frame in outside):
            sentence = '"' + finish(sentence, "headline").strip('"“”') + '"'
        for frame in outside:
            if frame.kind != "comment":
                opening = re.sub(r'^(".*\w)",', r'\1,"', f"{sentence.rstrip('.')},", flags=re.DOTALL)
                sentence = f"{opening} {in_mid_sentence(frame.text)}"
            elif frame.spans and frame.spans[0][0] < self.main.start:
                sentence = f"{frame.text.rstrip('.:')}: {in_mid_sentence(sentence)}"
            else:
                sentence = f"{sentence.rstrip('.')}; {in_mid_sentence(frame.text)}"
        return sentence

    def _swaps(self) -> dict[Span, str]:
        """Each pronoun or surname to replace, unless the reader has met what it stands for."""
        swaps: dict[Span, str] = {}
        parts: list[Part] = [*self.frames, *(part for shape in self.group.shapes for part in shape.fact.triple)]
        met = offsets(span for part in parts for span in part.own_spans)
        for part in sorted((part for part in parts if part.mention), key=lambda part: part.mention or (0, 0)):
            mention, antecedent = part.mention or (0, 0), offsets(part.antecedent)
            word = self.text[slice(*mention)].lower()
            name = unwrap(" ".join(self.text[start:end] for start, end in part.antecedent))
            if word in ("i", "me"):
                if self.names_speaker and (self._agree(mention[1], swaps) if word == "i" else self.main.subject):
                    swaps[mention] = name
                continue
            follows_on = word in ("he", "she", "it", "they") and antecedent <= offsets(self.context.subject)
            is_surname = word not in PRONOUNS and name.lower().endswith(word)
            if not (antecedent <= met or follows_on or (is_surname and any(name in s for s in self.context.said))):
                swaps[mention] = re.sub(r"^(?:The|An?) ", "the ", name)
                met |= antecedent
        return swaps

    def _agree(self, after: int, swaps: dict[Span, str]) -> bool:
        """Put the verb after "I" in the third person, if that is possible without knowing its forms."""
        match = _VERB.match(self.text, after)
        verb = match[1].lower().replace("’", "'") if match else ""
        if match and verb in _THIRD_PERSON:
            swaps[match.span(1)] = _THIRD_PERSON[verb]
        return verb in _THIRD_PERSON or verb in _UNINFLECTED or (verb.endswith("ed") and verb != "need")

    @cached_property
    def _kept(self) -> set[int]:
        """The words to state, and the marks of each quotation that they hold whole without being only that."""
        kept = self.group.stated
        low, high = self.main.sentence
        for start, end in quoted_spans(self.text[low:high]):
            quotation = set(range(low + start, low + end))
            if not any(self.text[offset].isalnum() for offset in quotation - kept) and kept - quotation:
                kept |= quotation
        return kept

    def _quoted(self, sentence: str) -> str:
        """With marks around a speaker's own words, where the sentence has one piece of a longer quotation."""
        low, high = self.main.sentence
        source, kept = self.text[low:high], self._kept
        for (start, end), marks in quotations_in(source):
            inside = set(range(low + start, low + end))
            if not (inside & kept) or (inside <= kept and (start, end) in quoted_spans(source)):
                continue
            piece = self.text[min(inside & kept) : max(inside & kept) + 1].strip(f"{marks},. ")
            announced = source[:start].rstrip().endswith(":")
            own = rf"[{marks}]?({re.escape(piece)})(,?)[{marks}]?"
            if (announced or _is_personal(piece)) and 1 < len(words(piece)) < len(words(sentence)):
                sentence = re.sub(own, rf"{marks[0]}\1\2{marks[1]}", sentence, count=1, flags=re.IGNORECASE)
        return sentence

    def _in_order(self) -> str:
        swaps, pieces, last = sorted(self._swaps().items()), [], None
        tags = {q.own_spans[-1][1]: q for q in self.frames if q.kind in _TAGS}
        for start, end in runs(self._kept):
            if last is not None:
                pieces.append(self._joint(last, start, tags.get(last) if last <= min(self.group.words) else None))
            for (low, high), name in swaps:
                if start <= low and high <= end:
                    pieces += [self.text[start:low], name]
                    start = high
            piece = self.text[start:end]
            pieces.append(in_mid_sentence(piece) if pieces[-1:] in ([" "], [", "]) and last in tags else piece)
            last = end
        return "".join(pieces)

    def _joint(self, last: int, start: int, tag: Qualifier | None) -> str:
        """What stands for the source's words from `last` to `start`. `tag` is an attribution that ends at `last`."""
        gap = self.text[last:start]
        if start in self.group.joints:
            return self.group.joints[start]
        if tag and tag.text.lower().startswith("according"):
            return ", "
        if not any(character.isalnum() for character in gap) or gap.strip() in _BINDING:
            return gap
        if self.text[last - 2 : last - 1] == ",":
            return " "  # The comma is inside a closing quotation mark.
        closes = start > min(self.group.words) and any(
            q.kind in _TAGS and q.own_spans[0][0] == start for q in self.frames
        )
        if closes or ("," in gap and not self.group.pauses.isdisjoint((last, start))):
            return ", "
        return ": " if tag and ":" in gap else " "

    def _words(self, part: Part) -> str:
        """A part as its fact has it, but with a speaker's own "I", which the verb agrees with."""
        if part.mention and "speaker" in self.main.marks:
            return " ".join(self.text[start:end] for start, end in part.own_spans)
        return part.text

    def _literally(self) -> str:
        subject, relation, object_ = (in_mid_sentence(self._words(part)) for part in self.main.fact.triple)
        before, after = "", ""
        for frame in {q.text: q for q in self.frames}.values():
            early = frame.own_spans[0][0] < self.main.start
            if frame.kind == "restriction" and early:
                subject += f" {frame.text}"
            elif frame.kind == "restriction":
                object_ += f" {frame.text}"
            elif early:
                pause = frame.kind == "condition" or frame.text.lower().startswith("according")
                before += f"{frame.text}{',' * pause} "
            else:
                after += f", {frame.text}"
        return f"{before}{subject} {relation} {object_}".strip() + after
