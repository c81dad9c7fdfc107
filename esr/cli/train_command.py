"""What every `train-` command has: its shared options, a config file, held-out data, and the card at the end."""

import ctypes
import inspect
import platform
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from typer import Argument, Context, Option, Typer

from esr.cli import options as o
from esr.cli.settings import command
from esr.errors import UsageError
from esr.models import hub
from esr.models.folder import MANIFEST
from esr.pipeline import Pipeline
from esr.progress import log
from esr.reading import Fields
from esr.record import Record
from esr.training import WorkerDone
from esr.training.card import figure_table, write_card
from esr.training.config import read_config
from esr.training.data import LEAST_ROWS, hold_out, read_records, report_dropped, require_enough, with_facts
from esr.training.options import Training
from esr.training.start import start_of

Figures: TypeAlias = Mapping[str, float]
Options: TypeAlias = dict[str, tuple[Any, Any]]

_FULL_RATE = 3e-5


def _configure(context: Context, name: str | None) -> None:
    """A config file gives the defaults, so that a flag still wins."""
    if name:
        names = {p.opts[0].removeprefix("--"): str(p.name) for p in context.command.params if p.name != "config"}
        settings = read_config(name, str(context.info_name), names)
        for key, value in settings.items():
            repeatable = any(p.name == names[key] and (p.multiple or p.nargs < 0) for p in context.command.params)
            settings[key] = [value] if repeatable and not isinstance(value, list) else value
        context.default_map = {names[key]: value for key, value in settings.items()}


def _option(kind: Any, default: Any, panel: str, help: str, *flags: str, **more: Any) -> tuple[Any, Any]:
    return Annotated[kind, Option(*flags, help=help, rich_help_panel=panel, **more)], default


def _common(
    data: Annotated[list[str], Argument(metavar="DATA...", help="Files, or data sets as owner/name:CONFIG@SPLIT.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write. An interrupted run resumes in it.")],
    config: Annotated[
        str | None, Option(help="A TOML file of these options, or paper.", is_eager=True, callback=_configure)
    ] = None,
    terms: Annotated[str | None, Option(help="The data's licence or terms, for the card.")] = None,
) -> None:
    """The parameters of every command."""


FIELDS: Options = {"text_field": (o.TextField, "text"), "reference_field": (o.ReferenceField, None)}
HELD_OUT: Options = {
    "validation": _option(list[str] | None, None, "Validation", "Held-out data. Repeatable."),
    "hold_out": _option(
        float, 0.1, "Validation", "Without --validation, this share of the data, 500 at most.", min=0, max=0.5
    ),
    "seed": _option(int, 0, "Validation", "The seed of the split and of training."),
}


def tuning(epochs: int, rate: float, batch_tokens: int) -> Options:
    """The options of a neural trainer, with its own defaults."""
    rates = f"The peak learning rate. Default: {rate}, and {_FULL_RATE} with --full."
    return {
        **HELD_OUT,
        "base": _option(str | None, None, "Model", "Start from this hub model or folder, not the shipped model."),
        "start_from": _option(Path | None, None, "Model", "Go on from this trained folder's weights."),
        "full": _option(bool, False, "Model", "Train every weight, or a LoRA adapter.", "--full/--lora"),
        "rank": _option(int | None, None, "Model", f"The rank of a new adapter. Default: {Training.rank}."),
        "epochs": _option(int, epochs, "Training", "Passes over the data, at most."),
        "steps": _option(int | None, None, "Training", "This many steps instead of --epochs."),
        "rate": _option(float, rate, "Training", rates, show_default=False),
        "warm_up": _option(float, Training.warm_up, "Training", "The share of the steps in which the rate rises."),
        "batch_tokens": _option(int, batch_tokens, "Training", "Input tokens in one step, over all GPUs."),
        "patience": _option(
            int, Training.patience, "Validation", "Stop after this many checks without a gain; 0 never stops."
        ),
    }


@dataclass
class Run:
    """One call of a `train-` command. `given` holds the shared options, of which the user left out `defaulted`."""

    data: list[str]
    output: Path
    given: dict[str, Any]
    defaulted: set[str]
    figures: dict[str, float] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)

    def training(self, stage: str, shipped: str | None = None, base: str | None = None) -> Training:
        """The run's settings. Unless told otherwise it starts from `base`, or else from the model named `shipped`."""
        given = self.given
        start = start_of(stage, shipped, given["base"] or (None if given["start_from"] else base), given["start_from"])
        if start.rank and given["rank"] not in (None, start.rank):
            raise UsageError(f"The model to start from has rank {start.rank}. Leave out --rank, or pass --base.")
        rank = start.rank or (Training.rank if given["rank"] is None else given["rank"])
        values = {name: given[name] for name in Training.__dataclass_fields__ if name in given}
        values |= {"base": start.base, "start_from": start.folder, "rank": rank}
        if given["full"] and "rate" in self.defaulted:
            values["rate"] = _FULL_RATE
        options = Training(self.output, **values)
        hub.fetch(options.base)  # A wrong name should not wait for the data.
        self.settings |= {k: v for k, v in asdict(options).items() if k != "output" and v is not None}
        if start.folder and not given["start_from"]:
            self.settings["start_from"] = f"the shipped {shipped}"
        return options

    def records(self, pipeline: Pipeline | None, paired: bool = True) -> tuple[list[Record], list[Record]]:
        """Training and validation records, with facts from `pipeline` if there is one. Says what it dropped."""
        fields, dropped = Fields(self.given["text_field"], self.given["reference_field"]), Counter[str]()
        records = read_records(self.data, fields, paired, dropped)
        if len(records) < LEAST_ROWS:
            report_dropped(dropped, len(records))
        require_enough(len(records))
        if self.given["validation"]:
            held_out = read_records(self.given["validation"], fields, paired, dropped, "validation")
            if shared := {record.text for record in records} & {record.text for record in held_out}:
                log.warning("%d validation texts are in the training data too, which flatters the scores.", len(shared))
        else:
            records, held_out = hold_out(records, lambda r: r.text, self.given["hold_out"], self.given["seed"])
        if pipeline:
            records, held_out = (with_facts(some, pipeline, dropped) for some in (records, held_out))
        report_dropped(dropped, len(records) + len(held_out))
        self.figures |= {"training texts": len(records), "validation texts": len(held_out)}
        self.figures["dropped rows"] = dropped.total()
        return records, held_out


def train_command(app: Typer, options: Options, name: str | None = None) -> Callable[[Callable[..., Figures]], None]:
    """Register `function(run, **own options)`, which writes a model to `run.output` and gives its figures."""

    def register(function: Callable[..., Figures]) -> None:
        def call(
            context: Context, data: list[str], output: Path, config: None, terms: str | None, **values: Any
        ) -> None:
            _require_vacant(output)
            defaulted = {key for key in options if getattr(context.get_parameter_source(key), "name", "") == "DEFAULT"}
            run = Run(data, output, {key: values.pop(key) for key in options}, defaulted)
            _keep_freed_memory()
            run.settings |= {key: value for key, value in values.items() if value is not None}
            with suppress(WorkerDone):
                figures = function(run, **values)
                write_card(output, _command_line(), data, terms, {**run.figures, **figures}, run.settings)
                print(figure_table({**run.figures, **figures}))

        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Context)
        _, *own = inspect.signature(function).parameters.values()
        parameters = [context, *inspect.signature(_common).parameters.values(), *own]
        call.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])  # type: ignore[attr-defined]
        command(app, options, name or function.__name__.replace("_", "-"), function.__doc__)(call)

    return register


def _require_vacant(folder: Path) -> None:
    if folder.is_file() or any((folder / name).exists() for name in (MANIFEST, "README.md", "config.json")):
        raise UsageError(f"{folder} holds a finished model or other files. Choose another folder, or delete it.")


def _keep_freed_memory() -> None:
    """glibc hands each step's large tensors back to the system, and getting them again slows training on a CPU."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mappings = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(most_mappings, 0)


def _command_line() -> str:
    arguments = sys.argv[1:]
    if "--terms" in arguments:
        del arguments[arguments.index("--terms") : arguments.index("--terms") + 2]
    return shlex.join(["esr", *arguments])
