"""Which models a pipeline uses. Each is loaded when a record first needs it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from esr import registry
from esr.errors import UsageError
from esr.extraction import Counts, Extraction
from esr.protocols import Checker, Runtime
from esr.record import Preset, Quality

Spec: TypeAlias = str | Path

DEFAULT_EXTRACTORS = ("clause", "short", "conjunct")
DEFAULT_REFINERS = ("pronouns", "merge", "comments")
_DEFAULTS = {"parser": "biaffine", "chooser": "budget", "checker": "facts"}
PRESETS = {
    "default": {**_DEFAULTS, "selector": "span", "rewriter": "bart", "reranker": "fast"},
    "paper": {**_DEFAULTS, "selector": "pair", "rewriter": "facts-only", "reranker": "summscore"},
}
_BEST = {"rewriter": "pooled", "reranker": "best"}


class Stages:
    """`chosen` maps a kind of stage to a name, a folder or a ready object. The preset fills in the rest."""

    def __init__(
        self,
        runtime: Runtime,
        chosen: dict[str, Any] | None = None,
        extractors: Sequence[Any] | None = None,
        refiners: Sequence[Any] | None = None,
        tokenizer: Spec | None = None,
    ) -> None:
        self.runtime, self._chosen = runtime, {k: v for k, v in (chosen or {}).items() if v is not None}
        self._extractors = [extractors] if isinstance(extractors, str) else extractors or DEFAULT_EXTRACTORS
        self._refiners = DEFAULT_REFINERS if refiners is None else [spec for spec in refiners if spec != "none"]
        self._options = {"rewriter": {"tokenizer": str(tokenizer)}} if tokenizer else {}
        self.loaded: dict[tuple[Spec, ...], Any] = {}
        self.counts = Counts()
        named = [*self._chosen.items(), *(("extractor", spec) for spec in self._extractors)]
        for kind, spec in [*named, *(("refiner", spec) for spec in self._refiners)]:
            if isinstance(spec, Spec):
                registry.resolve(kind, spec)
        rewriter = self._chosen.get("rewriter")
        if tokenizer and not (isinstance(rewriter, Spec) and registry.resolve("rewriter", rewriter)[1]):
            raise UsageError("--tokenizer goes with a --rewriter that is a model's folder or name.")

    def _load(self, kind: str, spec: Any) -> Any:
        if not isinstance(spec, Spec):
            return spec
        options = self._options.get(kind, {})
        if (key := (kind, spec, *options.values())) not in self.loaded:
            name, argument = registry.resolve(kind, spec)
            stage = registry.find(kind, name)(argument, self.runtime, **options)
            if kind == "checker":
                stage = self._equip(stage)
            self.loaded[key] = stage
        return self.loaded[key]

    def _equip(self, checker: Any) -> Checker:
        """The check reads claims with the default stages, so that no earlier flag changes it down a pipe."""
        if hasattr(checker, "find_facts"):
            checker.find_facts = self._extraction(_DEFAULTS["parser"], ["clause"], ["pronouns"])
        result: Checker = checker
        return result

    def get(self, kind: str, preset: Preset = "default", quality: Quality = "default") -> Any:
        if preset not in PRESETS:
            raise UsageError(f"There is no preset {preset!r}. Known: {', '.join(PRESETS)}.")
        return self._load(kind, {**PRESETS[preset], **(_BEST if quality == "best" else {}), **self._chosen}[kind])

    def extraction(self) -> Extraction:
        return replace(self._extraction(self.get("parser"), self._extractors, self._refiners), counts=self.counts)

    def _extraction(self, parser: Any, extractors: Sequence[Any], refiners: Sequence[Any]) -> Extraction:
        return Extraction(
            self._load("parser", parser),
            [self._load("extractor", spec) for spec in extractors],
            [self._load("refiner", spec) for spec in refiners],
        )
