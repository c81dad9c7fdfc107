"""Merge an adapter into its base model and write the result for CTranslate2. `cache` runs this module."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import Converter, TransformersConverter
from ctranslate2.converters.transformers import T5Loader
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from peft import PeftModel
from transformers import AutoTokenizer

from esr.models.pretrained import load_pretrained


class _T5EncoderConverter(Converter):  # type: ignore[misc]
    """CTranslate2 converts T5 only together with its decoder."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model, self._tokenizer = model, tokenizer

    def _load(self) -> Any:
        config, loader = self._model.config, T5Loader()
        encoder = TransformerEncoderSpec(
            config.num_layers,
            config.num_heads,
            activation=Activation.GELUTanh if config.is_gated_act else Activation.RELU,
            ffn_glu=config.is_gated_act,
            relative_attention_bias=True,
            rms_norm=True,
        )
        loader.set_stack(encoder, self._model.requires_grad_(False).encoder)
        spec = TransformerEncoderModelSpec(encoder)
        spec.register_vocabulary(loader.get_vocabulary(self._model, self._tokenizer))
        spec.config.unk_token, spec.config.layer_norm_epsilon = self._tokenizer.unk_token, config.layer_norm_epsilon
        return spec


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
        tokenizer = AutoTokenizer.from_pretrained(base, trust_remote_code=False)
        tokenizer.save_pretrained(merged)
        if (model.config.model_type, architecture) == ("t5", "encoder"):
            converter = _T5EncoderConverter(model, tokenizer)
        else:
            model.save_pretrained(merged)
            converter = TransformersConverter(merged)
        del model
        converter.convert(target, quantization="int8")
        shutil.copy(Path(merged, "tokenizer.json"), target)


if __name__ == "__main__":
    convert(*sys.argv[1:])
