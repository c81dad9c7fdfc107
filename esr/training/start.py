"""Which weights a run starts from: a shipped model's, a trained folder's, or a base model's."""

import json
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from esr import registry
from esr.errors import ModelError
from esr.models.folder import ADAPTER_CONFIG, MANIFEST, WHOLE_MODEL, read_manifest


class Start(NamedTuple):
    base: str
    folder: Path | None = None
    rank: int | None = None


def _shipped_folder(stage: str, name: str) -> Path:
    """Weights ship in the package that trains them."""
    package = registry.find("trainer", stage).__module__.partition(".")[0]
    return Path(str(files(package) / "weights" / name))


def start_of(stage: str, shipped: str | None, base: str | None, folder: Path | None) -> Start:
    """With neither `base` nor `folder`, the model named `shipped`. A folder must hold the same kind as that does."""
    if base and not folder:
        if Path(base, MANIFEST).exists():
            raise ModelError(f"{base} was made by a train- command. Pass it as --start-from, not as --base.")
        return Start(str(Path(base).resolve()) if Path(base).is_dir() else base)
    folder = folder or _shipped_folder(stage, str(shipped))
    manifest = read_manifest(folder, stage)
    if shipped and manifest.name != (wanted := read_manifest(_shipped_folder(stage, shipped)).name):
        raise ModelError(f"{folder} holds a {manifest.name} {stage}, and this run trains a {wanted} {stage}.")
    if base and manifest.base not in (base, str(Path(base).resolve())):
        raise ModelError(f"{folder} was trained on {manifest.base}, not on {base}. Leave out --base.")
    if (folder / WHOLE_MODEL).exists():
        return Start(str(folder.resolve()), folder)
    try:
        return Start(str(manifest.base), folder, int(json.loads((folder / ADAPTER_CONFIG).read_bytes())["r"]))
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(f"Cannot start from {folder}: its {ADAPTER_CONFIG} is missing or damaged.") from error
