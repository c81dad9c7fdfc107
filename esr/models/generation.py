"""How a model's publisher says that it summarizes: its prefix, window and decoding settings."""

from pathlib import Path
from typing import Any

import msgspec

from esr.errors import ModelError


class Config(msgspec.Struct):
    """The fields of transformers' configuration files that matter here."""

    prefix: str = ""
    max_position_embeddings: int = 0
    n_positions: int = 512
    min_length: int = 1
    max_length: int = 200
    min_new_tokens: int = 0
    max_new_tokens: int = 0
    length_penalty: float = 1.0
    repetition_penalty: float = 1.0
    no_repeat_ngram_size: int = 0
    temperature: float = 0.8

    @property
    def window(self) -> int:
        """The tokens that the model reads at once."""
        return self.max_position_embeddings or self.n_positions


def read_config(folder: Path) -> Config:
    """The model's settings, overridden by those for generation, and those by the ones for summarization."""
    stated: dict[str, Any] = {}
    try:
        for path in (folder / "config.json", folder / "generation_config.json"):
            own = msgspec.json.decode(path.read_bytes(), type=dict) if path.is_file() else {}
            stated |= {name: value for name, value in own.items() if value is not None}
        stated |= stated.get("task_specific_params", {}).get("summarization", {})
        return msgspec.convert(stated, Config)
    except msgspec.DecodeError as error:
        raise ModelError(f"Cannot read the configuration in {folder}: {error}.") from error
