"""Base models by name, from the Hugging Face hub or a folder."""

from pathlib import Path

from esr.errors import ModelError
from esr.progress import log

_FILES = ["*config.json", "tokenizer.json", "vocab.*", "merges.txt", "spiece.model"]
# Weights come as safetensors only: the other formats are pickles.
_WEIGHTS = ["model*.safetensors*"]


def fetch(name: str, weights: bool = True) -> Path:
    """The folder of a base model, downloaded unless the hub's cache has it already. A tokenizer needs no `weights`."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "config.json")
        if isinstance(cached, str) and _is_whole(Path(cached).parent, weights):
            return Path(cached).parent
        get_hf_file_metadata(hf_hub_url(name, "config.json"))  # Fails at once, where a download would retry.
        log.info("Downloading %s from the Hugging Face hub. This happens once.", name)
        folder = Path(snapshot_download(name, allow_patterns=_FILES + _WEIGHTS * weights))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        raise ModelError(
            f"Cannot download {name} from the Hugging Face hub ({type(error).__name__}). "
            "Check the name and the network: only a model's first use needs one."
        ) from error
    if weights and not any(folder.glob("*.safetensors")):
        raise ModelError(f"{name} has no safetensors weights, or their download did not finish.")
    return folder


def _is_whole(folder: Path, weights: bool) -> bool:
    has_tokenizer = any((folder / name).exists() for name in ("tokenizer.json", "vocab.txt", "spiece.model"))
    return has_tokenizer and (not weights or (folder / "model.safetensors").exists())
