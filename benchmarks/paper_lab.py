"""The kinds of step that the paper's experiments are made of. Each is named after the file or folder that it makes."""

import gzip
import json
import random
import shutil
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import msgspec
from common import esr_command, read_rows
from msgspec.structs import replace
from steps import Step

import esr
from esr.evaluation.metrics import Item, Rouge
from esr.evaluation.report import evaluate_stages
from esr.models.folder import MANIFEST
from esr.reading import Fields, Source, references

_MODELS = ("selector", "rewriter", "reranker")


@dataclass(frozen=True)
class Lab:
    """`work` holds records and models. `results` holds what the report needs, and is small."""

    shared: Path
    work: Path
    results: Path
    pairs: int | None
    limit: int | None
    tuning: str

    def rows(self, split, part=slice(None)):
        """In one seeded order, so that the first few are a fair sample, and the same for every system."""
        rows = read_rows(self.shared / f"data/{split}.jsonl.gz")
        random.Random(0).shuffle(rows)
        return rows[part]

    def summaries(self, name):
        """The rows of a finished step, or None."""
        path = self.results / f"{name}.jsonl.gz"
        return read_rows(path) if path.exists() else None

    def figures(self, name):
        path = self.results / f"{name}.json"
        return json.loads(path.read_text()) if path.exists() else None

    def copy(self, name, split, part=slice(None)):
        return Step(name, partial(self._copy, name, split, part))

    def run(self, name, source, stage, scored=True, **settings):
        """A pipeline's stage on the records of another step. Its selector, rewriter and re-ranker may be steps too."""
        models = [settings[kind] for kind in _MODELS if "." in settings.get(kind, "")]
        return Step(name, partial(self._run, name, source, stage, scored, settings), (source, *models))

    def pool(self, name, *sources):
        """The first step's records with the candidates of all."""
        return Step(name, partial(self._pool, name, sources), sources)

    def train(self, name, sources, options=""):
        """`esr train-STAGE`, where the name is `STAGE.anything`."""
        options += "" if name.startswith("reranker") else f" {self.tuning}"
        return Step(name, partial(self._train, name, sources, options.split()), tuple(sources))

    def judge(self, source, split):
        return Step(f"{source}.judged", partial(self._judge, source, split), (source,))

    def stages(self, source, rewriter=None):
        needs = (source, rewriter) if rewriter else (source,)
        return Step(f"{source}.stages", partial(self._stages, source, rewriter), needs)

    def _path(self, name):
        return self.work / f"{name}.jsonl"

    def _records(self, name):
        return list(Source(self._path(name), Fields()))

    def _write(self, name, records):
        self._path(name).write_bytes(msgspec.json.Encoder().encode_lines(records))

    def _note(self, name, figures):
        (self.results / f"{name}.json").write_text(json.dumps(figures, indent=1))

    def _copy(self, name, split, part):
        self._write(name, self.rows(split, part)[: self.pairs if split.endswith("train") else self.limit])

    def _run(self, name, source, stage, scored, settings):
        folders = {kind: self.work / settings[kind] for kind in _MODELS if "." in settings.get(kind, "")}
        pipeline = esr.Pipeline(**settings | folders)
        writes = stage not in ("extract", "select")
        records = list(pipeline.run(self._records(source)[: self.limit if writes else None], stage))
        if (failed := [record.error for record in records if record.error]) and 2 * len(failed) > len(records):
            raise RuntimeError(f"{len(failed)} of {len(records)} records failed: {failed[0]}")
        print(f"{len(failed)} of {len(records)} records failed.", *set(failed), pipeline.stages.counts, sep="\n")
        self._write(name, records)
        if scored and writes:
            rows = [{"id": r.id, "summary": r.summary or "", "fallback": bool(r.fallback)} for r in records]
            (self.results / f"{name}.jsonl.gz").write_bytes(gzip.compress(msgspec.json.Encoder().encode_lines(rows)))

    def _pool(self, name, sources):
        first, *others = map(self._records, sources)
        first = first[: min(map(len, (first, *others)))]
        for record, *same in zip(first, *others):
            candidates = [candidate for own in (record, *same) for candidate in own.candidates or []]
            # Aligning each candidate with its evidence would take long, and change no score.
            record.candidates = [replace(c, evidence=c.evidence or [], aligned=False) for c in candidates] or None
        self._write(name, first)

    def _train(self, name, sources, options):
        folder = self.work / name
        if (folder / MANIFEST).exists():  # Interrupted after training, which the command would refuse to redo.
            shutil.rmtree(folder)
        esr_command(f"train-{name.partition('.')[0]}", *map(self._path, sources), "-o", folder, *options)
        shutil.copy(folder / "README.md", self.results / f"{name}.md")

    def _judge(self, source, split):
        rows = self.rows(split)[: self.limit]
        texts, summaries = zip(
            *((row["text"], own["summary"]) for row, own in zip(rows, self.summaries(source) or rows))
        )
        self._note(f"{source}.judged", _judge(self.shared).unsupported_share(texts, summaries))

    def _stages(self, source, rewriter):
        items = [Item(r.summary or "", references(r) or [""], r.text, r) for r in self._records(source)[: self.limit]]
        pipeline = esr.Pipeline(rewriter=self.work / rewriter) if rewriter else None
        self._note(f"{source}.stages", evaluate_stages(items, Rouge(), pipeline))


@cache
def _judge(shared):
    from judge import Judge

    return Judge(shared, half=True)
