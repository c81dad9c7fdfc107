"""The `esr` program: its commands, and how errors become exit statuses."""

import gc
import logging
import os
import sys

from typer import Typer

from esr.cli import commands, evaluate, reranking, serve, train_checker, training
from esr.cli.output import printable
from esr.errors import EsrError
from esr.progress import log

app = Typer(
    help="The summarizer whose work you can check. Add --debug to any command for tracebacks, --quiet for no progress.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (commands, evaluate, serve, training, train_checker, reranking):
    app.add_typer(module.app)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        trace = f"\n{self.formatException(record.exc_info)}" if record.exc_info else ""
        return printable(f"esr: {' '.join(record.getMessage().splitlines())}{trace}")


def main() -> None:
    arguments = [argument for argument in sys.argv[1:] if argument not in ("--debug", "--quiet")]
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.DEBUG if "--debug" in sys.argv else logging.WARNING if "--quiet" in sys.argv else logging.INFO)
    gc.set_threshold(50_000)  # Records hold many small objects and no cycles; frequent collections find nothing.
    try:
        app(arguments, prog_name="esr")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        expected = isinstance(error, EsrError | OSError)
        log.error("%s", error if expected else f"{type(error).__name__}: {error}. --debug shows the traceback.")
        sys.exit(2)
