"""Training pairs for the rewriter: facts, and the sentence to write from them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from msgspec.structs import replace

from esr.progress import track
from esr.protocols import Checker, Claim, Selector
from esr.reading import references
from esr.record import Fact, Qualifier, Record
from esr.text.attribution import must_credit, needs_attribution
from esr.text.draft import Draft, drafts
from esr.text.lexicon import ARTICLES, PREPOSITIONS, SPEECH, THIRD_PERSON, word_set
from esr.text.polish import finish, mend
from esr.text.segment import split_sentences
from esr.text.spans import offsets
from esr.text.terms import content_stems, words
from esr.training.options import Pairing
from esr.training.parallel import map_on_cores

_CHUNK = 1000
_EXTRA_FACT = 0.25
# The share of a target's content words that its facts must hold. A headline paraphrases more.
_HELD = {"prose": 0.8, "headline": 0.4}
_LINKS = PREPOSITIONS | word_set("when while because who which where if and but")


@dataclass
class Pair:
    record: Record
    draft: Draft
    target: str


def unpaired(records: Sequence[Record], rng: random.Random) -> Iterator[Pair]:
    """Each sentence of a text, from as many of its own facts as it takes to cover it."""
    for record in records:
        for number, (start, end) in enumerate(record.sentences or []):
            facts = [fact for fact in record.facts or [] if fact.sentence == number]
            chosen, covered = [], set[int]()
            for fact in rng.sample(facts, len(facts)):
                if len((own := offsets(span for part in fact.parts for span in part.own_spans)) - covered) > 3:
                    chosen.append(fact)
                    covered |= own
            if len(covered) > 0.7 * (end - start):
                target = finish(record.text[start:end], record.settings.style)
                yield Pair(record, Draft(target, sorted(chosen, key=lambda fact: fact.id)), target)


def paired(
    records: Sequence[Record], pairing: Pairing, oracle: Selector, seed: int, dropped: Counter[str]
) -> list[Pair]:
    """Each reference sentence with the facts to write it from. Those that give no pair are counted in `dropped`."""

    def pairs_of(number: int) -> list[Pair | str]:
        rng = random.Random(f"{seed} {number}")
        views = _aligned(records[number], pairing.pairs == "supported")
        return [_pair(view, pairing, oracle, rng) if view else "not from one sentence" for view in views]

    made = list(chain.from_iterable(map_on_cores(pairs_of, range(len(records)), "Making pairs")))
    dropped.update(fault for fault in made if isinstance(fault, str))
    return [pair for pair in made if isinstance(pair, Pair)]


def _pair(view: Record, pairing: Pairing, oracle: Selector, rng: random.Random) -> Pair | str:
    """The pair, or why there is none."""
    facts, target = [fact for fact in view.facts or [] if not fact.drop], references(view)[0]
    attribute = partial(_attributed, not SPEECH.isdisjoint(words(target)))
    if pairing.facts == "selected" and view.selected:
        made = drafts(view, view.selected)
    else:
        chosen = [fact for fact, score in zip(view.facts or [], oracle.score([view])[0]) if score > 0.5]
        made = drafts(view, chosen, attribute)
        # A selector chooses more than the oracle at times, and the rewriter should cope.
        if made and rng.random() < _EXTRA_FACT:
            made = more if len(more := drafts(view, [*chosen, rng.choice(facts)], attribute)) == 1 else made
    if not made:
        return "shares no word with a fact"
    if pairing.pairs == "all":
        wanted = content_stems(target)
        return Pair(view, max(made, key=lambda draft: len(wanted & content_stems(draft.text))), target)
    if fault := "facts make no single sentence" if len(made) > 1 else _fault(view, made[0], target):
        return fault
    return Pair(view, made[0], _credited(made[0], target) if view.settings.style == "prose" else target)


def supported(pairs: Sequence[Pair], checker: Checker, dropped: Counter[str]) -> list[Pair]:
    """The pairs whose target passes the check."""
    claims, starts = [Claim(pair.record, pair.target, pair.draft.ids) for pair in pairs], range(0, len(pairs), _CHUNK)
    checked = (verdict for start in starts for verdict in checker.check(claims[start : start + _CHUNK]))
    verdicts = list(track(checked, "Checking pairs", len(pairs)))
    dropped.update(f"check: {verdict.problems[0].kind}" for verdict in verdicts if verdict.problems)
    return [pair for pair, verdict in zip(pairs, verdicts) if not verdict.problems]


def _attributed(target_reports: bool, fact: Fact, qualifier: Qualifier) -> bool:
    return target_reports or needs_attribution(fact, qualifier)


def _credited(draft: Draft, target: str) -> str:
    """References often drop who said it. Where that has to stay, put it back as the draft has it."""
    tags = {q.text for fact in draft.facts for q in fact.qualifiers if q.kind == "attribution" and must_credit(fact, q)}
    if len(tags) != 1 or not SPEECH.isdisjoint(words(target)) or any(fact.subject.mention for fact in draft.facts):
        return target
    (tag,) = tags
    if draft.text.endswith(f", {tag}."):
        return f"{target.removesuffix('.')}, {tag}."
    opening = target.split()[0]
    place = draft.text.lower().find(f" {opening.lower()} ", len(tag))
    if draft.text.startswith(tag) and draft.text[len(tag) : max(0, place)] in ("", " that") and place > 0:
        return draft.text[: place + 1 + len(opening)] + target[len(opening) :]
    return target


def _aligned(record: Record, strict: bool) -> Iterator[Record | None]:
    """For each reference sentence, the record with it as the reference and only its source sentence's facts.

    None where no sentence is its source. If `strict`, a source must hold most of its words.
    """
    style, reference = record.settings.style, references(record)[0]
    sources = [record.text[start:end] for start, end in record.sentences or []]
    stems = [content_stems(source) for source in sources]
    lines = [line[a:b] for line in reference.splitlines() for a, b in split_sentences(line)]
    for line in [reference] if style == "headline" else lines:
        wanted = content_stems(line)
        best = max(range(len(stems)), key=lambda number: len(wanted & stems[number]))
        facts = [fact for fact in record.facts or [] if fact.sentence == best]
        if not facts or (strict and len(wanted & stems[best]) < _HELD[style] * len(wanted)):
            yield None
        elif target := finish(mend(line, sources[best]), style):
            yield replace(record, facts=facts, meta={"summary": target})


def _fault(record: Record, draft: Draft, target: str) -> str | None:
    style, wanted = record.settings.style, content_stems(target)
    if len(wanted) < 3 or len(wanted & content_stems(draft.text)) < _HELD[style] * len(wanted):
        return "says more than its facts"
    ours, source = words(target), words(record.sentence_text(draft.sentence))
    if ours[0] in THIRD_PERSON and ours[0] != words(draft.text)[0]:
        return "opens with a pronoun"
    if style == "prose" and _is_clipped(ours, source):
        return "ungrammatical"
    return None


def _is_clipped(target: list[str], source: list[str]) -> bool:
    """Whether a sentence lacks a small word that the source has: its article, or "when" in "died when he fell"."""
    pairs = set(zip(["", *target], target))
    kept = set(zip(["", *source], source))
    for before, word, after in zip(["", *source], source, source[1:]):
        if word in ARTICLES | _LINKS and (before, after) in pairs - kept and (before or word in ARTICLES):
            return True
        if word in ARTICLES and after == target[0] and (word, after) not in pairs and before:
            return True
    return target[-1] in ARTICLES | _LINKS - {"over", "off", "on", "in"}
