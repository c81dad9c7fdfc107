"""LoRA adapters on a base model: making them, and saving them as a trained folder."""

import json
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save

from esr.errors import ModelError
from esr.models import hub
from esr.models.folder import ADAPTER, ADAPTER_CONFIG, HEAD, read_manifest
from esr.models.pretrained import load_pretrained
from esr.training.options import Training


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _precision() -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is several times slower than float32."""
    native = torch.cuda.is_bf16_supported() if device().type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _lora(options: Training) -> dict[str, Any]:
    return {"r": options.rank, "lora_alpha": 2 * options.rank, "target_modules": "all-linear"}


class Adapted(torch.nn.Module):
    """A frozen base model with an adapter to train. Subclasses add layers to `head`."""

    def __init__(self, options: Training, architecture: str, dropout: bool = True) -> None:
        super().__init__()
        torch.manual_seed(options.seed)
        self.options = options
        attention = "eager" if device().type == "cpu" else "sdpa"
        base = load_pretrained(hub.fetch(options.base), architecture, attn_implementation=attention)
        self.body = get_peft_model(base.to(_precision()), LoraConfig(**_lora(options)), autocast_adapter_dtype=False)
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
        """Take over the weights of the folder that training starts from, if there is one."""
        if (folder := self.options.start_from) is None:
            return
        if (base := read_manifest(folder).base) != self.options.base:
            raise ModelError(f"{folder} was trained on {base}. Pass --base {base} to start from it.")
        try:
            set_peft_model_state_dict(self.body, load_file(folder / ADAPTER))
            if self.head:
                self.head.load_state_dict(load_file(folder / HEAD))
        except (RuntimeError, OSError) as error:
            raise ModelError(f"Cannot start from {folder}: its kind, rank or labels differ from this run's.") from error

    def save(self) -> None:
        folder = self.options.output
        for name, weights in ((ADAPTER, get_peft_model_state_dict(self.body)), (HEAD, self.head.state_dict())):
            if weights:
                (folder / name).write_bytes(save({k: v.half().contiguous().cpu() for k, v in weights.items()}))
        config = {"peft_type": "LORA", "base_model_name_or_path": self.options.base, **_lora(self.options)}
        (folder / ADAPTER_CONFIG).write_text(json.dumps(config, indent=2) + "\n")
