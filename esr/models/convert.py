"""Merge an adapter into its base model and write the result for CTranslate2. `cache` runs this module."""

import shutil
import sys
import tempfile
from pathlib import Path

import torch
from ctranslate2.converters import TransformersConverter
from peft import PeftModel
from transformers import AutoTokenizer

from esr.models.pretrained import load_pretrained


def convert(architecture: str, base: str, target: str, adapter: str | None = None) -> None:
    """The architecture `encoder@N` is an encoder's first N layers: CTranslate2 returns only the last one's states."""
    architecture, _, layers = architecture.partition("@")
    cut = {"num_hidden_layers": int(layers)} if layers else {}
    model = load_pretrained(Path(base), architecture, dtype=torch.float32, **cut)
    if model.config.model_type == "bart":  # The converter needs this, and only older BART configs state it.
        model.config.normalize_before = getattr(model.config, "normalize_before", False)
    if adapter is not None:
        model = PeftModel.from_pretrained(model, adapter).merge_and_unload()
    with tempfile.TemporaryDirectory(dir=Path(target).parent) as merged:
        model.save_pretrained(merged)
        del model
        AutoTokenizer.from_pretrained(base, trust_remote_code=False).save_pretrained(merged)
        TransformersConverter(merged).convert(target, quantization="int8")
        shutil.copy(Path(merged, "tokenizer.json"), target)


if __name__ == "__main__":
    convert(*sys.argv[1:])
