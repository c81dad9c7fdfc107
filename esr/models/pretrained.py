"""Base models as PyTorch modules, for training and conversion."""

from pathlib import Path
from typing import Any

import transformers

from esr.errors import ModelError

_CLASSES = {
    "encoder": "AutoModel",
    "classifier": "AutoModelForSequenceClassification",
    "seq2seq": "AutoModelForSeq2SeqLM",
}


def load_pretrained(folder: Path, architecture: str, **settings: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, _CLASSES[architecture]).from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, **settings
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"{folder} does not load as a model of the kind '{architecture}': {cause}") from error
