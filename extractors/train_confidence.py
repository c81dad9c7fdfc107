"""`esr train-confidence`: fit the extractors' confidence to reference triples."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from esr.errors import InputError
from esr.models.folder import Manifest, write_manifest
from esr.protocols import Parser
from esr.record import Fact, Record

from .rules.clause import ClauseExtractor
from .rules.conjunct import ConjunctExtractor
from .rules.short import ShortExtractor

_FOLDS, _BINS = 5, 10


class _Reference(msgspec.Struct):
    subject: str
    relation: str
    object: str
    extra: list[str] = []


def _confirmed(fact: Fact, reference: _Reference) -> float:
    """The share of a fact's words that a reference has in the same part. The relations must meet."""
    ours = [Counter(part.text.split()) for part in fact.triple]
    parts = (reference.subject, reference.relation, " ".join([reference.object, *reference.extra]))
    shared = [(words & Counter(part.split())).total() for words, part in zip(ours, parts)]
    if not shared[1] or (reference.object and not ours[2]):
        return 0.0
    return sum(shared) / sum(words.total() for words in ours)


def targets(facts: Sequence[Fact], references: Sequence[_Reference]) -> list[float]:
    """How far each fact is confirmed, when a reference can confirm only one."""
    pairs = [(_confirmed(f, r), i, j) for i, f in enumerate(facts) for j, r in enumerate(references)]
    shares: dict[int, float] = {}
    used = set()
    for share, i, j in sorted(pairs, reverse=True):
        if i not in shares and j not in used:
            shares[i] = share
            used.add(j)
    return [shares.get(i, 0.0) for i in range(len(facts))]


def _fit(table: np.ndarray, shares: np.ndarray) -> LogisticRegression:
    """A share is a soft label: each row counts once as right and once as wrong, by weight."""
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=1000)
    labels = np.repeat([1, 0], len(table))
    return model.fit(np.vstack([table, table]), labels, sample_weight=np.concatenate([shares, 1 - shares]))


def train(records: Sequence[Record], parser: Parser, output: Path) -> dict[str, float]:
    rows, found, groups = [], [], []
    extractors = ClauseExtractor(), ShortExtractor(), ConjunctExtractor()
    for number, (record, document) in enumerate(zip(records, parser.parse([r.text for r in records]))):
        try:
            references = msgspec.convert(record.meta.get("triples"), list[_Reference])
        except msgspec.ValidationError as error:
            raise InputError(f"Record {record.id} needs `triples` with subject, relation and object: {error}") from None
        for extractor in extractors:
            described = list(extractor.described(document))
            rows += [features for _, features in described]
            found += targets([fact for fact, _ in described], references)
            groups += [number] * len(described)
    if len(set(groups)) < _FOLDS:
        raise InputError(f"Fitting the confidence needs at least {_FOLDS} texts that give facts.")
    vectorizer = DictVectorizer(sparse=False)
    table, shares = vectorizer.fit_transform(rows), np.array(found)
    held_out = np.zeros(len(shares))
    for fitted, tested in GroupKFold(_FOLDS).split(table, groups=groups):
        held_out[tested] = _fit(table[fitted], shares[fitted]).predict_proba(table[tested])[:, 1]
    bins = np.bincount((held_out * _BINS).astype(int), weights=held_out - shares)
    weights = dict(zip(vectorizer.feature_names_, _fit(table, shares).coef_[0].round(4).tolist()))
    write_manifest(output, Manifest(stage="extractor", name="clause", settings={"weights": weights}))
    return {"facts": len(rows), "calibration error in points, cross-validated": 100 * np.abs(bins).sum() / len(rows)}
