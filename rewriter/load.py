"""The entry points of the rewriters that have a model."""

from pathlib import Path

from esr.errors import UsageError
from esr.models.folder import MANIFEST, read_manifest
from esr.protocols import Rewriter, Runtime

from .foreign import TextRewriter
from .generate import TrainedRewriter

SHIPPED = Path(__file__).parent / "weights"


def load(model: str | None, runtime: Runtime, tokenizer: str | None = None) -> Rewriter:
    """The shipped rewriter or a trained folder. Any other model is given the chosen facts as a text."""
    folder = Path(model or SHIPPED / "bart")
    if not (folder / MANIFEST).exists():
        return TextRewriter(model, runtime, tokenizer, facts=True)
    if read_manifest(folder, "rewriter").settings["mode"] == "text":
        return TextRewriter(model, runtime, tokenizer)
    if tokenizer:
        raise UsageError(f"{folder} has its own tokenizer. Leave out --tokenizer.")
    return TrainedRewriter(folder, runtime, mends_only=model is None)


def load_facts_only(argument: str | None, runtime: Runtime) -> Rewriter:
    return TrainedRewriter(SHIPPED / "facts-only", runtime)
