"""A source fact stated without its negation, hedge, plan, condition or attribution."""

import re
from collections.abc import Iterator

from esr.record import Fact, Problem, Qualifier
from esr.text.attribution import is_contested, is_self_evident, must_credit
from esr.text.lexicon import CONDITIONS, DENIALS, HEDGES, SPEECH, verb_forms, word_set

from .alignment import Comparison, Word, read_words
from .negation import is_against, negators
from .paraphrase import synonyms

_INTENTIONS = verb_forms(
    "plan want hope intend aim seek/sought try attempt propose consider expect promise pledge vow threaten offer "
    "prepare wish mull weigh explore eye urge ask agree need"
) | word_set("set poised due scheduled ready slated considering talks")
_FUTURE = word_set("will 'll wo shall would should must")
_BELIEFS = verb_forms(
    "think/thought believe fear suspect accuse blame sue charge see/saw expect hope feel/felt seem appear call"
)
_DOUBTS = HEDGES | _BELIEFS | word_set("can risk risks rumor rumors rumour rumours talk unclear would whether")
_SOURCES = word_set(
    "source sources report reports study survey poll lawsuit suit allegation allegations rumor rumour data"
)
_CREDITS = SPEECH | _BELIEFS | _SOURCES | {"allegedly", "reportedly", "alleged"}
_OUTDATED = word_set("originally initially formerly previously wrongly mistakenly falsely")
_COMMENT_SHARE = 0.6
_CREDIT = re.compile(r":|\s[-–—]+\s?\w")


def stated_word(comparison: Comparison, fact: Fact) -> Word | None:
    """The word by which the claim states a source fact, if it does: its main verb, or else its predicate."""
    relation = comparison.content_of(fact.relation)
    verbs = [w for w in relation if w.folded not in HEDGES | _INTENTIONS | DENIALS and not w.folded.endswith("ly")]
    verbs = verbs or [word for word in relation[-1:] if not word.folded.endswith("ly")]
    subject, object_ = comparison.content_of(fact.subject), comparison.content_of(fact.object)
    rest = [*subject, *object_, *verbs[1:]]
    if verbs and comparison.says(verbs[0]):
        return verbs[0] if not rest or any(map(comparison.says, rest)) else None
    if not verbs and not relation and object_ and comparison.says(object_[0]):
        return object_[0] if not subject or any(map(comparison.says, subject)) else None
    return None


def _by_other_verb(comparison: Comparison, fact: Fact) -> Word | None:
    """ "Board backs hotel" for "the board did not approve the hotel": both ends kept, and a new word between."""
    subject, object_ = (
        [w for w in comparison.content_of(part) if comparison.says(w)] for part in (fact.subject, fact.object)
    )
    if subject and object_:
        between = range(comparison.used[subject[-1].start] + 1, comparison.used[object_[0].start])
        if 0 < len(between) <= 3 and any(comparison.words[i].content and i not in comparison.links for i in between):
            return object_[0]
    return None


def _by_most_words(comparison: Comparison, fact: Fact) -> Word | None:
    """One of our own sentence's facts is stated if half of what it says is there, or any of it under a condition."""
    said = comparison.content_of(fact.relation) + comparison.content_of(fact.object)
    taken = [word for word in said if comparison.says(word)]
    guarded = any(qualifier.kind in ("condition", "stance") for qualifier in fact.qualifiers)
    return taken[0] if taken and fact in comparison.given and (guarded or 2 * len(taken) >= len(said)) else None


def modality(comparison: Comparison) -> Iterator[Problem]:
    """Each kind of loss once, over the source facts that the claim states."""
    seen = set()
    for fact in comparison.facts:
        if not fact.subject.text and "sentence" in fact.extractors:
            continue
        word = stated_word(comparison, fact) or _by_other_verb(comparison, fact) or _by_most_words(comparison, fact)
        if word and comparison.leans_on(word.start):
            for kind, message in _losses(comparison, fact, comparison.used[word.start]):
                if kind not in seen:
                    seen.add(kind)
                    yield comparison.problem(kind, message, comparison.used[word.start])


def _losses(comparison: Comparison, fact: Fact, position: int) -> Iterator[tuple[str, str]]:
    folded, relation = comparison.folded, read_words(fact.relation.text)
    opening = read_words(fact.subject.text)[:1] + relation + read_words(fact.object.text)[:2]
    stated = {word.folded for word in relation}
    doubted = not folded.isdisjoint(_DOUBTS) or comparison.text.rstrip().endswith("?")
    prevented = (
        len([w for w in relation if w.content]) > 1
        and relation[-1].folded not in DENIALS
        and bool(stated & DENIALS)
        and "to" in stated
    )
    if (any(p < len(opening) - 1 or not fact.object.text for p in negators(opening)) or prevented) and not any(
        map(is_against, comparison.words)
    ):
        yield "negation", f"The source says “{_opening(fact)}”; the negation is lost."
    before = [word.folded for word in comparison.words[:position]]
    intended = bool(folded & (_INTENTIONS | _FUTURE)) or "to" in before or doubted
    if (
        stated & HEDGES
        and not doubted
        and not folded & {"plan", "plans", "considering", "considers", "mulls", "weighs", "eyes"}
    ):
        yield "hedge", f"The source says only “{fact.relation.text}”; the doubt is lost."
    elif (
        _is_plan(relation)
        and not intended
        and not _is_noun(comparison, position)
        and not (_is_announced(comparison, position) and stated & _FUTURE)
    ):
        yield "plan", f"The source says “{fact.relation.text}”, not that it has happened."
    if {word.folded for word in opening} & _OUTDATED and folded.isdisjoint(_OUTDATED):
        yield "qualifier", f"The source says “{_opening(fact)}”: it no longer holds."
    for qualifier in fact.qualifiers:
        if message := _lost_qualifier(comparison, fact, qualifier, doubted):
            yield qualifier.kind, message


def _opening(fact: Fact) -> str:
    return " ".join([*fact.subject.text.split()[-4:], fact.relation.text, *fact.object.text.split()[:3]])


def _is_plan(relation: list[Word]) -> bool:
    folded = [word.folded for word in relation]
    chained = any(
        word in _INTENTIONS
        and len([w for w in relation[i + 1 :] if w.content]) > 0
        and ("to" in folded[i:] or folded[-1].endswith("ing"))
        for i, word in enumerate(folded)
    )
    return chained or not _FUTURE.isdisjoint(folded)


def _is_noun(comparison: Comparison, position: int) -> bool:
    """Whether the claim has turned the verb into a noun, which does not say when: "the closure of"."""
    word = comparison.words[position]
    return word.folded.endswith(("ion", "ure", "ment", "al")) or (
        position > 0 and comparison.words[position - 1].folded in ("the", "a", "for", "of", "on")
    )


def _is_announced(comparison: Comparison, position: int) -> bool:
    """ "is closing" for "will close" is still to come."""
    return comparison.words[position].folded.endswith("ing")


def _lost_qualifier(comparison: Comparison, fact: Fact, qualifier: Qualifier, doubted: bool) -> str | None:
    folded, theirs, content = comparison.folded, read_words(qualifier.text), comparison.content_of(qualifier)
    kept = sum(map(comparison.says, content))
    # The "found" of "the wreck found last month" credits nobody.
    described = {w.folded for q in fact.qualifiers if q.kind == "restriction" for w in read_words(q.text)}
    credited = not (folded - described).isdisjoint(_CREDITS) or bool(_CREDIT.search(comparison.text))
    match qualifier.kind:
        case "condition":
            softened = folded & {"may", "might", "could"} - {word.folded for word in read_words(fact.relation.text)}
            if not ((content and kept >= len(content) / 2) or softened or folded & CONDITIONS):
                return f"The source says this only “{qualifier.text}”."
        case "attribution":
            headline = bool(comparison.given) and comparison.source.record.settings.style == "headline"
            credited = credited or (headline and is_self_evident(comparison.text, fact, qualifier))
            if not credited and (must_credit if comparison.given else is_contested)(fact, qualifier):
                return f"The source only reports this: “{qualifier.text}”."
        case "stance":
            if _lost_stance(comparison, theirs, content, credited or doubted):
                return f"The source does not assert this: “{qualifier.text} …”."
        case "comment":
            marks = {word.folded for word in theirs if is_against(word) or word.folded in CONDITIONS}
            if kept < (1 if comparison.given else _COMMENT_SHARE) * len(content) or not marks <= folded:
                return f"The source qualifies this: “{qualifier.text}”"
        case "restriction":
            openings = {word.folded for word in (*read_words(fact.subject.text)[:1], *theirs[:1])}
            if content and not kept and openings & {"only", "except"} and "some" not in folded:
                return f"The source limits this: “{qualifier.text}”."
    return None


def _lost_stance(comparison: Comparison, stance: list[Word], content: list[Word], distanced: bool) -> bool:
    """A denial needs a negation in the claim; a belief or wish, its own verb or any other distance."""
    if any(map(is_against, stance)):
        return not any(map(is_against, comparison.words))
    own = {same for word in comparison.words for same in synonyms(word.lemma)}
    unsure = any(word.folded in _DOUBTS | _INTENTIONS | SPEECH for word in stance)
    return unsure and not distanced and own.isdisjoint(word.lemma for word in content[-1:])
