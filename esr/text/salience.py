"""A text's own sentences as a stand-in for its summary."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeAlias

from esr.text.rouge import Profile, overlap
from esr.text.segment import split_sentences

PseudoTarget: TypeAlias = Literal["random-3", "lead-3", "salient-r1", "salient-r2", "salient-rl"]

_SALIENT_SHARE = 0.3


def sentences_of(text: str) -> list[str]:
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


def by_salience(sentences: Sequence[str], kind: PseudoTarget = "salient-r1") -> list[int]:
    """The sentences' positions, first the one with the best ROUGE against the rest of the text."""
    profiles = [Profile(sentence) for sentence in sentences]
    if kind == "salient-rl":
        rests = (Profile(" ".join([*sentences[:n], *sentences[n + 1 :]])) for n in range(len(sentences)))
        scores = [rest.rouge_l(own).f1 for own, rest in zip(profiles, rests)]
    else:
        counts = [own.unigrams if kind == "salient-r1" else own.bigrams for own in profiles]
        whole = Counter(gram for own in counts for gram in own.elements())
        scores = [overlap(own, whole - own).f1 for own in counts]
    return sorted(range(len(sentences)), key=lambda number: -scores[number])


def pseudo_target(text: str, kind: PseudoTarget, seed: int = 0) -> str:
    """At least one sentence, one a line. The random ones depend on the seed and this text alone."""
    sentences = sentences_of(text)
    if kind == "lead-3":
        return "\n".join(sentences[:3])
    if kind == "random-3":
        chosen = random.Random(f"{seed} {text}").sample(range(len(sentences)), min(3, len(sentences)))
    else:
        chosen = by_salience(sentences, kind)[: math.ceil(_SALIENT_SHARE * len(sentences))]
    return "\n".join(sentences[number] for number in sorted(chosen))
