"""The folder that a `train-` command writes: a manifest, weights and a card."""

from pathlib import Path
from typing import Any

import msgspec

from esr.errors import ModelError

FORMAT = 1
MANIFEST = "esr.json"
ADAPTER = "adapter_model.safetensors"
ADAPTER_CONFIG = "adapter_config.json"
WHOLE_MODEL = "model.safetensors"
HEAD = "head.safetensors"


class Manifest(msgspec.Struct, kw_only=True):
    """What a trained folder holds. `name` is the entry point that loads it."""

    format: int = FORMAT
    stage: str
    name: str
    base: str | None = None
    settings: dict[str, Any] = {}


def read_manifest(folder: Path, stage: str | None = None) -> Manifest:
    """Read a folder's manifest, refusing a newer format or a model made for another stage."""
    try:
        raw = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(raw, type=dict).get("format")
        if version != FORMAT:
            raise ModelError(f"{folder} has format {version}, and this esr reads {FORMAT}. Upgrade esr.")
        manifest = msgspec.json.decode(raw, type=Manifest)
    except FileNotFoundError:
        raise ModelError(f"{folder} has no {MANIFEST}. Give a folder made by an esr train- command.") from None
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"Cannot read {folder / MANIFEST}: {error}") from error
    if stage is not None and manifest.stage != stage:
        raise ModelError(f"{folder} holds a {manifest.stage}, not a {stage}.")
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
