"""A base model to train, by LoRA or in full: making it, and saving it as a trained folder."""

import json
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save
from transformers import AutoTokenizer

from esr.errors import ModelError
from esr.models import hub
from esr.models.folder import ADAPTER, ADAPTER_CONFIG, HEAD, WHOLE_MODEL
from esr.models.pretrained import load_pretrained
from esr.training.options import Training

# The label that PyTorch's and transformers' losses skip.
IGNORED = -100


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _precision() -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is several times slower than float32."""
    native = torch.cuda.is_bf16_supported() if device().type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _lora(options: Training) -> dict[str, Any]:
    return {"r": options.rank, "lora_alpha": 2 * options.rank, "target_modules": "all-linear"}


class Adapted(torch.nn.Module):
    """A frozen base model with an adapter to train, or with `options.full` a whole one. Subclasses add to `head`."""

    def __init__(self, options: Training, architecture: str, dropout: bool = True) -> None:
        super().__init__()
        torch.manual_seed(options.seed)
        self.options = options
        # cuDNN's attention plans anew for each shape, and every batch here has another.
        torch.backends.cuda.enable_cudnn_sdp(False)
        attention = {"attn_implementation": "eager"} if device().type == "cpu" else {}
        base = load_pretrained(hub.fetch(options.base), architecture, **attention)
        if architecture != "seq2seq" and base.config.is_encoder_decoder:
            raise ModelError(f"{options.base} is a sequence-to-sequence model. This needs an encoder, such as RoBERTa.")
        if not options.full:
            base = get_peft_model(base.to(_precision()), LoraConfig(**_lora(options)), autocast_adapter_dtype=False)
        elif options.start_from and not (options.start_from / WHOLE_MODEL).exists():
            base = PeftModel.from_pretrained(base, options.start_from).merge_and_unload().requires_grad_()
        self.body = base.to(_precision())
        self.head = torch.nn.ModuleDict()
        self._dropout = dropout

    def train(self, mode: bool = True) -> "Adapted":
        super().train(mode)
        self.body.train(mode and self._dropout)
        return self

    def padded(self, rows: list[list[int]], filler: int) -> torch.Tensor:
        width = max(map(len, rows))
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=device())

    def inputs(self, rows: list[list[int]]) -> dict[str, torch.Tensor]:
        return {
            "input_ids": self.padded(rows, self.body.config.pad_token_id),
            "attention_mask": self.padded([[1] * len(row) for row in rows], 0),
        }

    def encode(self, rows: list[list[int]]) -> torch.Tensor:
        states: torch.Tensor = self.body(**self.inputs(rows)).last_hidden_state.float()
        return states

    def restore(self) -> None:
        """Take over the adapter and head of the folder that training starts from, if there is one."""
        if (folder := self.options.start_from) is None:
            return
        try:
            if not (self.options.full or (folder / WHOLE_MODEL).exists()):
                set_peft_model_state_dict(self.body, load_file(folder / ADAPTER))
            if self.head:
                own = self.head.state_dict()
                for name, saved in load_file(folder / HEAD).items():
                    # Weights for labels or features that are new in this run stay as they began.
                    own[name][*map(slice, saved.shape)] = saved
        except (RuntimeError, OSError, KeyError) as error:
            raise ModelError(
                f"Cannot start from {folder}: its weights are missing or not of this run's kind."
            ) from error

    def save(self) -> None:
        folder, parts = self.options.output, {HEAD: self.head.state_dict()}
        if self.options.full:
            self.body.save_pretrained(folder)
            AutoTokenizer.from_pretrained(hub.fetch(self.options.base), trust_remote_code=False).save_pretrained(folder)
        else:
            parts[ADAPTER] = get_peft_model_state_dict(self.body)
            config = {"peft_type": "LORA", "base_model_name_or_path": self.options.base, **_lora(self.options)}
            (folder / ADAPTER_CONFIG).write_text(json.dumps(config, indent=2) + "\n")
        for name, weights in parts.items():
            if weights:
                (folder / name).write_bytes(save({k: v.half().contiguous().cpu() for k, v in weights.items()}))
