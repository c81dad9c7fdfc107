"""Base models by name, from the Hugging Face hub or a folder."""

from pathlib import Path

from esr.errors import ModelError
from esr.progress import log

# Weights come as safetensors only: the other formats are pickles.
_FILES = ["*config.json", "tokenizer.json", "vocab.*", "merges.txt", "model*.safetensors*"]


def fetch(name: str) -> Path:
    """The folder of a base model, downloaded unless the hub's cache has it already."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, f) for f in ("config.json", "tokenizer.json", "model.safetensors")]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        get_hf_file_metadata(hf_hub_url(name, "config.json"))  # Fails at once, where a download would retry.
        log.info("Downloading %s from the Hugging Face hub. This happens once.", name)
        folder = Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        raise ModelError(
            f"Cannot download {name} from the Hugging Face hub ({type(error).__name__}). "
            "Check the name and the network: only a model's first use needs one."
        ) from error
    if not any(folder.glob("*.safetensors")):
        raise ModelError(f"{name} has no safetensors weights, or their download did not finish.")
    return folder
