"""Finding a stage by name. Every stage, built in or not, is an entry point."""

import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from esr.errors import UsageError
from esr.models.folder import MANIFEST, read_manifest

# The entry point that takes a Hugging Face name or a model folder that esr did not make.
_FOREIGN_MODELS = {"rewriter": "text"}
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")

_installed = cache(entry_points)


@cache
def _entries(kind: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in _installed().select(group=f"esr.{kind}s")}


def _entry(kind: str, name: str) -> EntryPoint:
    entries = _entries(kind)
    if name not in entries:
        what = kind if kind == "feature" else f"{kind} or folder"
        raise UsageError(f"There is no {what} named {name!r}. Known: {', '.join(sorted(entries))}.")
    return entries[name]


def find(kind: str, name: str) -> Any:
    """The object that an entry point of the group `esr.<kind>s` names."""
    try:
        return _entry(kind, name).load()
    except ImportError as error:
        raise UsageError(f"The {kind} {name!r} cannot be loaded: {error}.") from error


def resolve(kind: str, spec: str | Path) -> tuple[str, str | None]:
    """The entry point and its argument for `name`, `name:argument`, a trained folder or a model's name."""
    name, _, argument = str(spec).partition(":")
    if isinstance(spec, str) and name in _entries(kind):
        return name, argument or None
    if Path(spec, MANIFEST).exists():
        return _entry(kind, read_manifest(Path(spec), kind).name).name, str(spec)
    is_model = Path(spec, "config.json").exists() or (_HUB_NAME.fullmatch(str(spec)) and not Path(spec).exists())
    if kind in _FOREIGN_MODELS and is_model:
        return _FOREIGN_MODELS[kind], str(spec)
    if Path(spec).is_dir():
        read_manifest(Path(spec), kind)
    return _entry(kind, str(spec)).name, None
