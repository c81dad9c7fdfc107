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
        is_t5 = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).model_type == "t5"
        name = "T5EncoderModel" if is_t5 and architecture == "encoder" else _CLASSES[architecture]
        return getattr(transformers, name).from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, **settings
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"{folder} does not load as a model of the kind '{architecture}': {cause}") from error
