"""`esr train-checker`."""

from typer import Typer

from esr import registry
from esr.cli.train_command import FIELDS, Figures, Run, train_command, tuning
from esr.pipeline import Pipeline

app = Typer()


@train_command(app, {**tuning(epochs=2, rate=5e-4, batch_tokens=2400), **FIELDS})
def train_checker(run: Run) -> Figures:
    """Train the check's entailment model on texts with reference summaries, and on corruptions of them."""
    options = run.training("checker", "entailment")
    figures: Figures = registry.find("trainer", "checker")(*run.records(Pipeline()), options)
    return figures
