"""SummScore's lexical features, and what the pool of candidates says about each."""

import math
from collections.abc import Sequence
from statistics import fmean

from esr.record import Candidate, Record
from esr.text.rouge import Counts, Profile, matches, ngrams
from esr.text.terms import count_words

LEXICAL = ("rouge1", "rouge2", "bleu", "diversity", "length")
FEATURES = (*LEXICAL, "consensus", "order", "likelihood")


def bleu_precision(candidate: Sequence[str], source: Sequence[Counts]) -> float:
    """Unsmoothed BLEU of orders 1 to 4, less its brevity penalty, which against a whole source is near 0."""
    shares = [
        matches(grams := ngrams(candidate, n), counts) / max(1, grams.total()) for n, counts in enumerate(source, 1)
    ]
    return math.prod(shares) ** (1 / len(shares))


def diversity(tokens: Sequence[str]) -> float:
    """The share of n-grams that are distinct, averaged over orders 1 to 3."""
    return fmean(len(grams := ngrams(tokens, n)) / max(1, grams.total()) for n in (1, 2, 3))


def _order(candidates: Sequence[Candidate]) -> list[int]:
    """Each candidate's place: by likelihood where the generator gave one, else as listed."""
    ranked = sorted(range(len(candidates)), key=lambda i: -(candidates[i].likelihood or 0.0))
    return sorted(range(len(ranked)), key=ranked.__getitem__)


def features(record: Record, target_words: float) -> list[dict[str, float]]:
    """Each candidate's features. They depend on this record alone."""
    candidates, source = record.candidates or [], Profile(record.text)
    source_grams = [source.unigrams, source.bigrams, ngrams(source.tokens, 3), ngrams(source.tokens, 4)]
    profiles = [Profile(candidate.text) for candidate in candidates]
    rows = []
    for candidate, profile, place in zip(candidates, profiles, _order(candidates)):
        others = [profile.mean_f1(other) for other in profiles if other is not profile]
        row = {
            "rouge1": profile.rouge1(source).f1,
            "rouge2": profile.rouge2(source).f1,
            "bleu": bleu_precision(profile.tokens, source_grams),
            "diversity": diversity(profile.tokens),
            "length": 1 / max(1.0, abs(count_words(candidate.text) - target_words)),
            "consensus": fmean(others) if others else 1.0,
            "order": 1 / (1 + place),
            "likelihood": candidate.likelihood or 0.0,
        }
        rows.append({name: round(value, 4) for name, value in row.items()})
    return rows
