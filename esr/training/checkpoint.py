"""The state of a run, and the file from which an interrupted one goes on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from esr.errors import ModelError
from esr.progress import log

CHECKPOINT = "checkpoint.safetensors"


class Progress(msgspec.Struct):
    """`run` is a digest of the data and settings. `losses` holds each validation check's step and loss."""

    run: str
    step: int = 0
    losses: list[tuple[int, float]] = []

    @property
    def best(self) -> tuple[int, float]:
        return min(self.losses, key=lambda check: check[1])

    @property
    def checks_since_best(self) -> int:
        return len(self.losses) - 1 - self.losses.index(self.best) if self.losses else 0


def copy_weights(sources: Sequence[torch.Tensor], targets: Sequence[torch.Tensor]) -> None:
    with torch.no_grad():
        torch._foreach_copy_(list(targets), list(sources))


class Checkpoint:
    """The present and the best weights and the optimizer's state, valid only for the run that made them."""

    def __init__(self, folder: Path, weights: dict[str, list[torch.Tensor]], optimizer: torch.optim.Optimizer) -> None:
        self.path, self._weights, self._optimizer = folder / CHECKPOINT, weights, optimizer
        folder.mkdir(parents=True, exist_ok=True)

    def save(self, progress: Progress) -> None:
        tensors = {f"{i}.{name}": weight for name, own in self._weights.items() for i, weight in enumerate(own)}
        for i, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{i}.{name}": value for name, value in state.items()}
        partial = self.path.with_suffix(".partial")
        save_file(tensors, partial, metadata={"progress": msgspec.json.encode(progress).decode()})
        partial.replace(self.path)

    def load(self, run: str) -> Progress:
        """Restore the saved state, if there is one."""
        if not self.path.exists():
            return Progress(run)
        with safe_open(self.path, "pt") as file:
            progress = msgspec.json.decode(file.metadata().get("progress", '{"run": ""}'), type=Progress)
        if progress.run != run:
            raise ModelError(
                f"Cannot resume {self.path.parent}: it was started with other data or settings. "
                f"Repeat the first command, choose another folder, or delete {CHECKPOINT}."
            )
        state: dict[int, dict[str, torch.Tensor]] = {}
        for key, value in load_file(self.path).items():
            index, name = key.split(".")
            state.setdefault(int(index), {})[name] = value
        for name, own in self._weights.items():
            copy_weights([state[i].pop(name) for i in range(len(own))], own)
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": state})
        log.info("Resuming from step %d.", progress.step)
        return progress
