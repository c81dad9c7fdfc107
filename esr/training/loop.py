"""The training loop: length-sorted batches, AdamW, early stopping, and one process or several under Accelerate."""

import hashlib
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import msgspec
import numpy as np
import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, reduce

from esr.errors import InputError, ModelError
from esr.progress import log, track
from esr.training import WorkerDone
from esr.training.adapters import Adapted, device
from esr.training.checkpoint import Checkpoint, Progress, copy_weights
from esr.training.options import Training

CHECKPOINT_SECONDS = 120.0
_CHECKS_AN_EPOCH, _STEPS_BETWEEN_CHECKS = 2, 10
# A new head would hardly move at the rates that suit a whole pretrained model.
_LEAST_HEAD_RATE = 5e-4


class Example(Protocol):
    @property
    def ids(self) -> list[int]: ...


E = TypeVar("E", bound=Example)


def batches(examples: Sequence[E], tokens: int, rng: random.Random) -> list[list[E]]:
    """Shuffled batches of examples of about one length, so that little of a step is padding."""
    made: list[list[E]] = []
    for example in sorted(examples, key=lambda e: len(e.ids) + 2 * rng.random()):
        if not made or (len(made[-1]) + 1) * len(example.ids) > tokens:
            made.append([])
        made[-1].append(example)
    rng.shuffle(made)
    return made


def fit(
    model: Adapted,
    examples: Callable[[random.Random], Sequence[E]],
    loss: Callable[[list[E]], torch.Tensor],
    held_out: Sequence[E] = (),
) -> dict[str, float]:
    """Train `model` on the `examples` drawn for each epoch, save it in its output folder, and give the figures.

    With `held_out` examples, training stops once their loss no longer falls, and the best weights are saved.
    """
    options, rng = model.options, random.Random(model.options.seed)
    if not (first := batches(examples(rng), options.batch_tokens, rng)):
        raise InputError("The data gives no training example.")
    epochs = chain([first], (batches(examples(rng), options.batch_tokens, rng) for _ in repeat(None)))
    steps = list(
        islice(chain.from_iterable(epochs if options.steps else islice(epochs, options.epochs)), options.steps)
    )
    checked = batches(held_out, options.batch_tokens, rng)
    processes = PartialState(cpu=device().type == "cpu")
    # The facts that two devices extract can differ, and all processes must take the same steps.
    steps, checked = broadcast_object_list([steps, checked])
    run = _Run(model, loss, processes)
    progress = run.train(steps, checked, max(_STEPS_BETWEEN_CHECKS, math.ceil(len(first) / _CHECKS_AN_EPOCH)))
    processes.wait_for_everyone()
    if not processes.is_main_process:
        raise WorkerDone
    model.save()
    run.checkpoint.path.unlink(missing_ok=True)
    if not progress.losses:
        return {"steps": progress.step}
    step, after = progress.best if options.patience else progress.losses[-1]
    if not step:
        log.warning("Training never lowered the validation loss, so the first weights are kept. Try a lower --rate.")
    losses = {"validation loss before": progress.losses[0][1], "validation loss after": after}
    return {"steps": progress.step, "step kept": step, **losses}


class _Run(Generic[E]):
    """Each process takes its share of every batch, so that their number changes the speed and not the steps."""

    def __init__(self, model: Adapted, loss: Callable[[list[E]], torch.Tensor], processes: PartialState) -> None:
        self.model, self.options, self.loss, self.processes = model, model.options, loss, processes
        model.restore()
        model.to(device()).train()
        trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self.weights = list(trained.values())
        # Small updates vanish in bfloat16, so the optimizer works on float32 copies.
        self.masters = [p.detach().float().clone() for p in self.weights]
        self.best = [master.to("cpu", copy=True) for master in self.masters]
        body = sum(name.startswith("body.") for name in trained)
        head_rate = max(self.options.rate, _LEAST_HEAD_RATE if self.options.full else 0)
        groups: list[dict[str, Any]] = [
            {"params": self.masters[:body], "peak": self.options.rate},
            {"params": self.masters[body:], "peak": head_rate},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self.checkpoint = Checkpoint(self.options.output, {"value": self.masters, "best": self.best}, self.optimizer)

    def train(self, steps: list[list[E]], checked: list[list[E]], between_checks: int) -> Progress:
        progress, saved = self.checkpoint.load(_fingerprint(self.options, steps)), time.monotonic()
        copy_weights(self.masters, self.weights)
        if checked and not progress.losses:
            self._check(checked, progress)
        for batch in track(steps[progress.step :], "Training step", len(steps) - progress.step):
            if progress.checks_since_best >= self.options.patience > 0:
                log.info("Stopping at step %d of %d: the validation loss no longer falls.", progress.step, len(steps))
                break
            torch.manual_seed(self.options.seed + progress.step)
            self._step(batch, (progress.step + 0.5) / len(steps))
            progress.step += 1
            if checked and (progress.step % between_checks == 0 or progress.step == len(steps)):
                self._check(checked, progress)
            if time.monotonic() - saved >= CHECKPOINT_SECONDS and self.processes.is_main_process:
                self.checkpoint.save(progress)
                saved = time.monotonic()
        if checked and self.options.patience:
            copy_weights(self.best, self.weights)
        if not all(weight.isfinite().all() for weight in self.weights):
            raise ModelError("Training diverged. Lower --rate.")
        return progress

    def _share(self, batch: list[E]) -> torch.Tensor:
        """This process's part of the batch's loss."""
        own = batch[self.processes.process_index :: self.processes.num_processes]
        return self.loss(own or batch[:1]) * (len(own) / len(batch))

    def _step(self, batch: list[E], done: float) -> None:
        warm_up = self.options.warm_up
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * min(done / warm_up, (1 - done) / (1 - warm_up))
        gradients = torch.autograd.grad(self._share(batch), self.weights, allow_unused=True, materialize_grads=True)
        flat = reduce(torch.cat([gradient.flatten() for gradient in gradients]).float(), "sum")
        flat /= flat.norm().clamp(min=1.0)
        for master, gradient in zip(self.masters, flat.split([master.numel() for master in self.masters])):
            master.grad = gradient.view_as(master)
        self.optimizer.step()
        copy_weights(self.masters, self.weights)

    def _check(self, checked: list[list[E]], progress: Progress) -> None:
        self.model.eval()
        with torch.no_grad():
            total = reduce(sum(self._share(batch).float() * len(batch) for batch in checked), "sum").item()
        self.model.train()
        if not math.isfinite(total):
            raise ModelError("Training diverged. Lower --rate.")
        progress.losses.append((progress.step, total / sum(map(len, checked))))
        log.debug("Step %d: validation loss %.4f", *progress.losses[-1])
        if not progress.checks_since_best:
            copy_weights(self.masters, self.best)


def _plain(value: object) -> object:
    return value.tobytes() if isinstance(value, np.ndarray) else vars(value)


def _fingerprint(options: Training, steps: list[list[E]]) -> str:
    digest = hashlib.sha256(repr(replace(options, output=Path())).encode())
    for batch in steps:
        digest.update(msgspec.json.encode(batch, enc_hook=_plain))
    return digest.hexdigest()
