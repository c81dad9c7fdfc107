"""Data sets by their Hugging Face name: `owner/name[:CONFIG][@SPLIT]`, with `hf:` in front where that is unclear."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from esr.errors import InputError, UsageError

_NAME = re.compile(r"(?:hf:)?(?P<name>[^:@]+)(?::(?P<config>[^@]+))?(?:@(?P<split>.+))?")
_BARE = re.compile(r"(\w[\w-]*)/[\w-]+(?:[:@].*)?")


def is_hub_name(name: str) -> bool:
    """A mistyped file stays a missing file: a bare name has no suffix, and its owner is not a folder here."""
    return name.startswith("hf:") or bool((bare := _BARE.fullmatch(name)) and not Path(bare[1]).exists())


def hub_rows(name: str, default_split: str) -> Iterator[dict[str, Any]]:
    try:
        import datasets
    except ImportError:
        raise UsageError(f"{name} is no file. To load it as a data set: pip install 'esr[datasets]'.") from None
    if not (parts := _NAME.fullmatch(name)):
        raise UsageError(f"A data set is named owner/name[:CONFIG][@SPLIT], not {name!r}.")
    try:
        rows = datasets.load_dataset(parts["name"], parts["config"], split=parts["split"] or default_split)
    except Exception as error:  # The library raises its own errors, the hub client's and Arrow's.
        raise InputError(f"{name} is no file, and does not load as a data set: {error}") from error
    return (row for row in rows)
