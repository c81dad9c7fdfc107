"""The options that go straight to `Pipeline`, by the stages that a command runs."""

import inspect
from collections.abc import Callable
from typing import Any

from typer import Typer

from esr.cli import options as o

# A stage also takes the models of the stages it may have to run.
RUNNING = {"device": (o.DeviceOption, "auto"), "threads": (o.Threads, 0), "batch_size": (o.BatchSize, 1024)}
PARSING = {"parser": (o.Parser, None), "extractors": (o.Extractors, None), "refiners": (o.Refiners, None), **RUNNING}
EXTRACT = {
    "style": (o.StyleOption, None),
    "words": (o.Words, None),
    "focus": (o.Focus, None),
    "keep": (o.Keep, None),
    "avoid": (o.Avoid, None),
    "check": (o.Check, None),
    "preset": (o.PresetOption, None),
    "quality": (o.QualityOption, None),
    **PARSING,
}
SELECT = {**EXTRACT, "selector": (o.Selector, None)}
REWRITE = {
    **SELECT,
    "rewriter": (o.Rewriter, None),
    "tokenizer": (o.Tokenizer, None),
    "candidates": (o.Candidates, None),
    "decoding": (o.DecodingOption, None),
    "seed": (o.Seed, None),
}
RERANK = {**REWRITE, "checker": (o.Checker, None), "reranker": (o.Reranker, None)}
CHECK = {**PARSING, "checker": (o.Checker, None)}


def command(
    app: Typer, settings: dict[str, Any], name: str | None = None, help: str | None = None
) -> Callable[[Callable[..., None]], None]:
    """Register a command whose `**settings` are the given options."""

    def register(function: Callable[..., None]) -> None:
        own = [p for p in inspect.signature(function).parameters.values() if p.kind is not p.VAR_KEYWORD]
        shared = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
            for key, (annotation, default) in settings.items()
        ]
        function.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        function.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
        app.command(name, help=help)(function)

    return register
