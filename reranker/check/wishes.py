"""What binds our own rewrites: the choice of facts, and the user's pins, drops and phrases."""

from collections.abc import Iterator

from esr.record import Problem
from esr.text.steering import Bans
from esr.text.terms import has_phrase, stem

from .alignment import Comparison

_SPARE_WORDS = 2


def wishes(comparison: Comparison, bans: Bans) -> Iterator[Problem]:
    settings, text = comparison.source.record.settings, comparison.text
    given = " ".join(part.text for fact in comparison.given for part in fact.parts)
    for phrase in settings.avoid:
        if has_phrase(text, phrase) and not has_phrase(given, phrase):
            yield comparison.problem("avoided", f"It has “{phrase}”, which is to be avoided.")
    for phrase in settings.keep:
        held = any(
            has_phrase(comparison.source.record.sentence_text(number), phrase) for number in comparison.sentences
        )
        if held and all(has_phrase(given, word) for word in phrase.split()) and not has_phrase(text, phrase):
            yield comparison.problem("kept", f"It leaves out “{phrase}”, which is to be kept.")
    own = {stem(word.folded) for word in comparison.words}
    for fact in comparison.given:
        parts = (part for part in fact.triple if not part.mention)  # A pronoun may stand for its antecedent.
        if fact.pin and not all(stem(word.folded) in own for part in parts for word in comparison.content_of(part)):
            yield comparison.problem("pinned", f"It leaves out part of the pinned fact {fact.id}.")
    if settings.style == "prose" and len(comparison.source.sentences) > 1 and comparison.given:
        stated = {w.lemma for fact in comparison.given for part in fact.parts for w in comparison.content_of(part)}
        if sum(word.content and word.lemma not in stated for word in comparison.words) > _SPARE_WORDS:
            yield comparison.problem("unchosen", "It says more than the facts chosen for it.")
    banned = {offset for span in bans.spans for offset in range(*span)} if bans.dropped else set()
    for i, word in enumerate(comparison.words):
        source = comparison.linked(i)
        leaks = stem(word.folded) in bans.stems if comparison.given else False
        if (leaks or (source is not None and source.start in banned)) and not has_phrase(given, word.text):
            yield comparison.problem("dropped", f"“{word.text}” brings back a dropped fact.", i)
