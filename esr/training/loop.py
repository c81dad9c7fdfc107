"""The training loop: length-sorted batches, AdamW, and a checkpoint to resume from."""

import hashlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from esr.errors import ModelError
from esr.progress import log, track
from esr.training.adapters import Adapted, device

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 120.0
_WARM_UP = 0.06


class Example(Protocol):
    @property
    def ids(self) -> list[int]: ...


E = TypeVar("E", bound=Example)


def batches(examples: Sequence[E], tokens: int, rng: random.Random) -> list[list[E]]:
    """Shuffled batches of examples of about one length, so that little of a step is padding."""
    made: list[list[E]] = [[]]
    for example in sorted(examples, key=lambda e: len(e.ids) + 2 * rng.random()):
        if made[-1] and (len(made[-1]) + 1) * len(example.ids) > tokens:
            made.append([])
        made[-1].append(example)
    rng.shuffle(made)
    return made


def fit(
    model: Adapted, examples: Callable[[random.Random], Sequence[E]], loss: Callable[[list[E]], torch.Tensor]
) -> None:
    """Train `model` on the `examples` drawn for each epoch, and save it in its output folder."""
    options, rng = model.options, random.Random(model.options.seed)
    steps = [b for _ in range(options.epochs) for b in batches(examples(rng), options.batch_tokens, rng)]
    model.restore()
    model.to(device()).train()
    weights = [p for p in model.parameters() if p.requires_grad]
    # Small updates vanish in bfloat16, so the optimizer works on float32 copies.
    masters = [p.detach().float().clone() for p in weights]
    optimizer = torch.optim.AdamW(masters, lr=options.rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    checkpoint = _Checkpoint(options.output / CHECKPOINT, _fingerprint(model, steps), masters, optimizer)
    first, saved, recent = checkpoint.load(), time.monotonic(), []
    for step in track(range(first, len(steps)), "Training step", len(steps) - first):
        _copy(masters, weights)
        torch.manual_seed(options.seed + step)
        done = (step + 0.5) / len(steps)
        optimizer.param_groups[0]["lr"] = options.rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        value = loss(steps[step])
        gradients = torch.autograd.grad(value, weights, allow_unused=True, materialize_grads=True)
        for master, gradient in zip(masters, gradients):
            master.grad = gradient.float().contiguous()
        torch.nn.utils.clip_grad_norm_(masters, 1.0)
        optimizer.step()
        recent.append(value.item())
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            checkpoint.save(step + 1)
            log.info("Checkpoint at step %d of %d; loss %.4f", step + 1, len(steps), sum(recent) / len(recent))
            saved, recent = time.monotonic(), []
    _copy(masters, weights)
    model.save()
    checkpoint.path.unlink(missing_ok=True)


def _copy(sources: list[torch.Tensor], targets: Sequence[torch.Tensor]) -> None:
    with torch.no_grad():
        for source, target in zip(sources, targets):
            target.copy_(source)


def _fingerprint(model: Adapted, steps: list[list[E]]) -> str:
    digest = hashlib.sha256(repr(replace(model.options, output=Path())).encode())
    for batch in steps:
        digest.update(repr(batch).encode())
    return digest.hexdigest()


class _Checkpoint:
    """Weights and optimizer state, valid only for the data and settings that made them."""

    def __init__(self, path: Path, run: str, weights: list[torch.Tensor], optimizer: torch.optim.Optimizer) -> None:
        self.path, self._run, self._weights, self._optimizer = path, run, weights, optimizer
        path.parent.mkdir(parents=True, exist_ok=True)

    def save(self, step: int) -> None:
        tensors = {f"{i}.value": weight for i, weight in enumerate(self._weights)}
        for i, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{i}.{name}": value for name, value in state.items()}
        partial = self.path.with_suffix(".partial")
        save_file(tensors, partial, metadata={"run": self._run, "step": str(step)})
        partial.replace(self.path)

    def load(self) -> int:
        """Restore the saved state, and give the step to go on from."""
        if not self.path.exists():
            return 0
        with safe_open(self.path, "pt") as file:
            saved = file.metadata()
        if saved["run"] != self._run:
            raise ModelError(
                f"Cannot resume {self.path.parent}: it was started with other data or settings. "
                f"Repeat the first command, choose another folder, or delete {CHECKPOINT}."
            )
        state: dict[int, dict[str, torch.Tensor]] = {}
        for key, value in load_file(self.path).items():
            index, name = key.split(".")
            state.setdefault(int(index), {})[name] = value
        _copy([state[i].pop("value") for i in range(len(self._weights))], self._weights)
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": state})
        log.info("Resuming from step %s.", saved["step"])
        return int(saved["step"])
