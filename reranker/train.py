"""`esr train-reranker`: search the weights that pick the candidates nearest to references or pseudo-targets."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import msgspec
import numpy as np

from esr.errors import InputError, UsageError
from esr.models.folder import Manifest, write_manifest
from esr.progress import log
from esr.protocols import Runtime
from esr.reading import references
from esr.record import Record
from esr.text.salience import pseudo_target
from esr.text.terms import count_words
from esr.training.reranking import Fitting, Target

from .features import Consensus, Order
from .pools import Pools
from .search import Floats, search
from .summscore import SHIPPED
from .weighting import CHEAP, Features, Weights, models_of, read_weights, tasks_of

_PAPER = ("rouge1", "rouge2", "bleu", "bertscore", "bartscore", "diversity", "length")
_FEATURE_SETS = {
    "fast": (*CHEAP, "likelihood", "selection"),
    "full": (*CHEAP, "likelihood", "selection", "bertscore", "bartscore", "support"),
    "paper": _PAPER,
}
# Weights fitted on fewer pools are noise, and another task's serve better.
_LEAST_POOLS = 20
# The cards of the runs that fitted the tasks kept from `start_from`, the latest first.
_EARLIER = "EARLIER.md"


def feature_names(specs: Sequence[str] | None, target: Target) -> dict[str, str | None]:
    """Each feature's model, if one is named. A set's name stands for its features, and a later spec wins.

    A pseudo-target is a copy of the source, so it would give `precision` nearly all the weight, and do harm.
    """
    found: dict[str, str | None] = {}
    for given, _, model in (spec.partition(":") for spec in specs or ["fast"]):
        members = [name for name in _FEATURE_SETS.get(given, []) if name != "precision" or target == "references"]
        found |= dict.fromkeys(members or [given], model or None)
    return found


def _quality(pools: Pools, target: Target, seed: int) -> Floats:
    if target == "references":
        return pools.quality(map(references, pools.records))
    if target == "pool":
        return 100 * pools.array(map(Consensus().values, pools.records))
    return pools.quality([pseudo_target(record.text, target, seed)] for record in pools.records)


def fit(pools: Pools, options: Fitting, target: Target, made: Features) -> tuple[Weights, Floats]:
    """The weights, and each candidate's score under them. References are read only if they are the target."""
    texts = (
        [references(record)[0] for record in pools.records]
        if target == "references"
        else [candidate.text for record in pools.records for candidate in record.candidates or []]
    )
    words = options.target_words or median(map(count_words, texts))
    features = {name: made.get(name, model, words) for name, model in feature_names(options.features, target).items()}
    table = pools.table(features)
    scales = np.array([float(f"{scale:.4g}") or 1.0 for scale in table[pools.present].std(0).round(12)])
    weights = search(table / scales, _quality(pools, target, options.seed), pools.present, list(features)).round(3)
    by_name = [dict(zip(features, values.tolist())) for values in (weights, scales)]
    return Weights(by_name[0], by_name[1], words, 2, models_of(features), target), table / scales @ weights


def _comparison(pools: Pools, quality: Floats, scores: Floats) -> dict[str, float]:
    first, consensus = (pools.array(map(feature.values, pools.records)) for feature in (Order(), Consensus()))
    ways = {"first": first, "consensus": consensus, "fitted": scores, "oracle": quality}
    figures = {"random": pools.average(quality), **{way: pools.picked(quality, by) for way, by in ways.items()}}
    return {way: float(values.mean()) for way, values in figures.items()}


def _report(task: str, pools: Pools, fitted: Weights, scores: Floats, target: Target, seed: int) -> dict[str, float]:
    """How the pick compares with simple ones: on its target, and on the references if there are any."""
    figures: dict[str, float] = {}
    measures: list[Target] = [target, "references"] if all(map(references, pools.records)) else [target]
    for measure in dict.fromkeys(measures):
        means = _comparison(pools, _quality(pools, measure, seed), scores)
        figures |= {f"{task}: mean ROUGE against {measure}, {way} pick": mean for way, mean in means.items()}
        rival = max(("first", "random", "consensus"), key=means.__getitem__)
        if measure == "references" and means["fitted"] < means[rival] - 0.05:
            log.warning("%s: against the references, these weights do worse than the %s pick.", task, rival)
    if task == "abstractive" and target not in ("references", "pool"):
        log.warning("These candidates seldom copy, and a pseudo-target rewards those that do. Prefer --target pool.")
    sizes = pools.array([count_words(c.text) for c in record.candidates or []] for record in pools.records)
    figures[f"{task}: words, random pick"] = float(pools.average(sizes).mean())
    figures[f"{task}: words, fitted pick"] = float(pools.picked(sizes, scores).mean())
    return figures | {f"{task}: weight of {name}, %": 100 * w for name, w in fitted.weights.items() if w}


def _by_task(records: Sequence[Record], forced: str | None) -> dict[str, list[Record]]:
    tasks = defaultdict(list)
    for record in records:
        if len(record.candidates or []) > 1:
            tasks[forced or tasks_of(record)[0]].append(record)
    if not tasks:
        raise InputError("No record has two candidates to choose between. Make them with esr rewrite.")
    least = min(_LEAST_POOLS, max(map(len, tasks.values())))
    for task in [task for task, own in tasks.items() if len(own) < least]:
        log.warning("Only %d pools are of the kind '%s', too few for weights of their own.", len(tasks.pop(task)), task)
    return dict(sorted(tasks.items()))


def _target(task: str, records: list[Record], given: Target | None) -> tuple[Target, list[Record]]:
    referenced = [record for record in records if references(record)]
    if given == "references" and not referenced:
        raise UsageError("No record has a reference summary. Pass --reference-field, or another --target.")
    if given == "references" or (given is None and len(referenced) >= min(_LEAST_POOLS, len(records))):
        return "references", referenced
    return given or ("pool" if task == "abstractive" else "lead-3"), records


def train(records: Sequence[Record], options: Fitting, output: Path, runtime: Runtime) -> dict[str, float]:
    """Fit each task that the records have. The other tasks of `start_from`, a folder or a shipped name, are kept."""
    if (start := options.start_from) and not start.exists() and (SHIPPED / start).exists():
        start = SHIPPED / start
    tasks = read_weights(start) if start else {}
    figures, made = dict[str, float](), Features(runtime)
    for task, members in _by_task(records, options.task).items():
        target, members = _target(task, members, options.target)
        pools = Pools(members)
        tasks[task], scores = fit(pools, options, target, made)
        figures |= {f"{task}: pools": len(members), **_report(task, pools, tasks[task], scores, target, options.seed)}
    write_manifest(output, Manifest(stage="reranker", name="fast", settings=msgspec.to_builtins(tasks)))
    if cards := [start / name for name in ("README.md", _EARLIER) if start and (start / name).is_file()]:
        (output / _EARLIER).write_bytes(b"\n".join(card.read_bytes() for card in cards))
    return figures
