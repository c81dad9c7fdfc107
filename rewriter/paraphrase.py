"""SummScore's unsupervised paraphraser. It learns from what a text says twice."""

from collections.abc import Sequence
from pathlib import Path

from esr.models.generator import Search
from esr.protocols import Runtime
from esr.text.rouge import Profile
from esr.text.salience import by_salience, sentences_of

from .foreign import TextModel

_SEARCH = Search(count=5, unrepeated_ngram=3)


def paraphrase_pairs(texts: Sequence[str], size: int) -> list[tuple[str, str]]:
    """Each text's `size` most salient sentences, and the `size` others that are nearest to them."""
    pairs = []
    for sentences in map(sentences_of, texts):
        if not (count := min(size, len(sentences) // 2)):
            continue
        ranked = by_salience(sentences)
        salient = " ".join(sentences[number] for number in sorted(ranked[:count]))
        wanted = Profile(salient)
        nearest = sorted(ranked[count:], key=lambda number: -Profile(sentences[number]).mean_f1(wanted))[:count]
        pairs.append((salient, " ".join(sentences[number] for number in sorted(nearest))))
    return pairs


def paraphrased(pairs: Sequence[tuple[str, str]], share: float, model: Path) -> list[tuple[str, str]]:
    """The (text, label) pairs, with the `share` of the labels that copy most rewritten by the model."""
    copied = [Profile(label).rouge2(Profile(text)).precision for text, label in pairs]
    chosen = sorted(range(len(pairs)), key=lambda number: -copied[number])[: round(share * len(pairs))]
    written = TextModel(str(model), Runtime()).write([pairs[number][1] for number in chosen], _SEARCH)
    new = {number: beams[0].text for number, beams in zip(chosen, written) if beams}
    return [(text, new.get(number, label)) for number, (text, label) in enumerate(pairs)]
