"""The summarizer whose work you can check."""

from functools import cache
from typing import Any

from esr.errors import EsrError, InputError, ModelError, RecordError, UsageError
from esr.pipeline import Input, Pipeline
from esr.reading import read
from esr.record import Candidate, Evidence, Fact, Part, Problem, Qualifier, Record

__all__ = [
    "Candidate",
    "EsrError",
    "Evidence",
    "Fact",
    "InputError",
    "ModelError",
    "Part",
    "Pipeline",
    "Problem",
    "Qualifier",
    "Record",
    "RecordError",
    "UsageError",
    "check",
    "read",
    "summarize",
]


def summarize(source: Input, **options: Any) -> Record:
    """Summarize a text or record. `options` are those of `Pipeline`; models stay loaded between calls."""
    return _pipeline(options).summarize(source)


def check(source: Input, summary: str | None = None, **options: Any) -> Record:
    """Tell whether `source` supports `summary`."""
    return _pipeline(options).check(source, summary)


@cache
def _models(device: str, threads: int) -> dict[Any, Any]:
    return {}


def _pipeline(options: dict[str, Any]) -> Pipeline:
    pipeline = Pipeline(**options)
    pipeline.stages.loaded = _models(pipeline.stages.runtime.device, pipeline.stages.runtime.threads)
    return pipeline
