"""Inference on CTranslate2.

An int8 model's output for one input changes with the padding that its batch gives it. So on a CPU only inputs of
equal length share a batch, and a record's result never depends on its neighbours. A GPU's batches are padded.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from threadpoolctl import ThreadpoolController

from esr.models.cache import converted
from esr.models.folder import HEAD, read_manifest
from esr.models.subwords import Subwords
from esr.protocols import Runtime

Array: TypeAlias = NDArray[np.float32]

_BATCH_TOKENS = 1024
_GPU_SCALE = 8


def batches(inputs: Sequence[Sequence[int]], tokens: int, on_gpu: bool, most: int = 1024) -> Iterator[list[int]]:
    """Positions of up to `most` equally long inputs, of about `tokens` tokens. A GPU takes more, and pads."""
    by_length = defaultdict(list)
    for position in sorted(range(len(inputs)), key=lambda position: len(inputs[position])):
        length = len(inputs[position])
        by_length[1 << (length - 1).bit_length() if on_gpu else length].append(position)
    for length, positions in by_length.items():
        size = max(1, min(most, tokens * (_GPU_SCALE if on_gpu else 1) // length))
        for start in range(0, len(positions), size):
            yield positions[start : start + size]


def engine_settings(runtime: Runtime) -> dict[str, Any]:
    on_gpu = runtime.device == "cuda" or (runtime.device == "auto" and ctranslate2.get_cuda_device_count())
    return {
        "device": "cuda" if on_gpu else "cpu",
        "compute_type": "float16" if on_gpu else "int8",
        "intra_threads": runtime.cpu_threads,
    }


@cache
def _blas() -> Any:
    return ThreadpoolController()


class Encoder:
    """An encoder, and the weights and settings of the head that reads its last layer."""

    def __init__(self, path: Path, head: Path | None, settings: dict[str, Any], runtime: Runtime) -> None:
        self.subwords, self.settings = Subwords(path), settings
        weights = load_file(head / HEAD) if head else {}
        self.head: dict[str, Array] = {name: values.astype(np.float32) for name, values in weights.items()}
        self._model = ctranslate2.Encoder(str(path), **engine_settings(runtime))

    @classmethod
    def trained(cls, folder: Path, stage: str, runtime: Runtime) -> "Encoder":
        """The model in a folder that a `train-` command made."""
        manifest = read_manifest(folder, stage)
        return cls(converted(str(manifest.base), folder, "encoder"), folder, manifest.settings, runtime)

    def encode(self, inputs: Sequence[Sequence[int]]) -> Iterator[tuple[int, Array]]:
        """Each input's position and hidden states, in no particular order."""
        # Heads are small. BLAS threads that spin after each one would take the cores from the encoder.
        with _blas().limit(limits=1, user_api="blas"):
            for positions in batches(inputs, _BATCH_TOKENS, self._model.device != "cpu"):
                states = self._model.forward_batch([list(inputs[p]) for p in positions]).last_hidden_state
                if states.device != "cpu":
                    states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
                yield from ((p, own[: len(inputs[p])]) for p, own in zip(positions, np.array(states)))

    def linear(self, name: str, values: Array) -> Array:
        """Apply the head's `torch.nn.Linear` layer of that name."""
        result: Array = values @ self.head[f"{name}.weight"].T + self.head[f"{name}.bias"]
        return result


def sigmoid(values: Array) -> Array:
    result: Array = 0.5 * (1 + np.tanh(values / 2))
    return result
