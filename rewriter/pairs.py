"""Training pairs for the rewriter: facts, and the sentence to write from them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from esr.protocols import Checker, Claim, Selector
from esr.reading import references
from esr.record import Fact, Qualifier, Record
from esr.text.attribution import must_credit, needs_attribution
from esr.text.draft import Draft, drafts, offsets
from esr.text.lexicon import ARTICLES, PREPOSITIONS, SPEECH, THIRD_PERSON, word_set
from esr.text.polish import finish, mend
from esr.text.segment import split_sentences
from esr.text.terms import content_stems, words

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
    records: Sequence[Record], oracle: Selector, checker: Checker, rng: random.Random, dropped: Counter[str]
) -> list[Pair]:
    """Each reference sentence that its source supports, from the facts that match it best."""
    views = [view for record in records for view in _aligned(record, dropped)]
    pairs = []
    for view, scores in zip(views, oracle.score(views)):
        facts, target = view.facts or [], references(view)[0]
        chosen = [fact for fact, score in zip(facts, scores) if score > 0.5]
        attribute = partial(_attributed, not SPEECH.isdisjoint(words(target)))
        made = drafts(view, chosen, attribute)
        # A selector chooses more than the oracle at times, and the rewriter should cope.
        if rng.random() < _EXTRA_FACT and len(more := drafts(view, [*chosen, rng.choice(facts)], attribute)) == 1:
            made = more if made else made
        if fault := "facts make no single sentence" if len(made) != 1 else _fault(view, made[0], target):
            dropped[fault] += 1
        else:
            pairs.append(Pair(view, made[0], _credited(made[0], target) if view.settings.style == "prose" else target))
    verdicts = checker.check([Claim(pair.record, pair.target, pair.draft.ids) for pair in pairs])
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


def _aligned(record: Record, dropped: Counter[str]) -> Iterator[Record]:
    """For each reference sentence, the record with it as the reference and only its source sentence's facts."""
    style, reference = record.settings.style, references(record)[0]
    sources = [record.text[start:end] for start, end in record.sentences or []]
    stems = [content_stems(source) for source in sources]
    lines = [line[a:b] for line in reference.splitlines() for a, b in split_sentences(line)]
    for line in [reference] if style == "headline" else lines:
        wanted = content_stems(line)
        best = max(range(len(stems)), key=lambda number: len(wanted & stems[number]))
        facts = [fact for fact in record.facts or [] if fact.sentence == best]
        if not facts or len(wanted & stems[best]) < _HELD[style] * len(wanted):
            dropped["not from one sentence"] += 1
            continue
        target = finish(mend(line, sources[best]), style)
        yield replace(record, facts=facts, meta={"summary": target})


def _fault(record: Record, draft: Draft, target: str) -> str | None:
    style, wanted = record.settings.style, content_stems(target)
    if len(wanted) < 3 or len(wanted & content_stems(draft.text)) < _HELD[style] * len(wanted):
        return "says more than its facts"
    ours, source = words(target), words(record.text[slice(*record.sentence_span(draft.sentence))])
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
