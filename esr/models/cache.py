"""The user's cache of models converted for CTranslate2."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from esr.errors import ModelError
from esr.models import hub
from esr.models.folder import ADAPTER, WHOLE_MODEL
from esr.progress import log

_SIZES = "sizes.txt"


def cache_folder() -> Path:
    return Path(os.environ.get("ESR_CACHE") or user_cache_path("esr"))


def stamp(model: str) -> str:
    """What tells a model's folder from the same one with other weights. A hub name needs none."""
    if not (folder := Path(model).resolve()).is_dir():
        return ""
    return repr((folder, [(f.name, f.stat().st_mtime_ns) for f in sorted(folder.glob("*.safetensors"))]))


def converted(base: str, adapter: Path | None, architecture: str) -> Path:
    """The CTranslate2 folder of `base` merged with `adapter`, made on first use."""
    if adapter is not None and (adapter / WHOLE_MODEL).exists():  # Trained in full, it needs no base.
        base, adapter = str(adapter), None
    digest = hashlib.sha256(f"{base}\n{architecture}\n{stamp(base)}".encode())
    try:
        if adapter is not None:
            digest.update((adapter / ADAPTER).read_bytes())
        target = cache_folder() / f"{Path(base).name}-{digest.hexdigest()[:16]}"
        if not _whole(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{target}.lock"):
                if not _whole(target):
                    _convert(base, adapter, architecture, target)
    except OSError as error:
        raise ModelError(f"Cannot prepare {base}: {error}. ESR_CACHE sets the cache folder.") from error
    return target


def _sizes(folder: Path) -> str:
    return "".join(f"{f.name} {f.stat().st_size}\n" for f in sorted(folder.iterdir()) if f.name != _SIZES)


def _whole(folder: Path) -> bool:
    return (folder / _SIZES).is_file() and (folder / _SIZES).read_text() == _sizes(folder)


def _convert(base: str, adapter: Path | None, architecture: str, target: Path) -> None:
    source = hub.fetch(base)
    log.info("Converting %s for CTranslate2. This happens once.", adapter.name if adapter else base)
    partial = target.with_name(f"{target.name}.partial")
    for stale in (partial, target):
        shutil.rmtree(stale, ignore_errors=True)
    # A process of its own, so that PyTorch's memory and threads are gone when inference starts.
    command = [sys.executable, "-P", "-m", "esr.models.convert", architecture, source, partial, adapter]
    done = subprocess.run([str(part) for part in command if part], capture_output=True, text=True)
    if done.returncode:
        shutil.rmtree(partial, ignore_errors=True)
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise ModelError(f"Cannot convert {base}: {cause}")
    (partial / _SIZES).write_text(_sizes(partial))
    partial.rename(target)
