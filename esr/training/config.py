"""Config files: the options of the `train-` commands as TOML."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from esr.errors import UsageError
from esr.files import read_text

PAPER = Path(__file__).with_name("paper.toml")


def read_config(name: str, command: str, known: Collection[str]) -> dict[str, Any]:
    """The file's top-level settings, and over them those of the table named after the command."""
    path = PAPER if name == "paper" else Path(name)
    try:
        config = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{name} is not TOML: {error}.") from None
    tables = {key: value for key, value in config.items() if isinstance(value, dict)}
    if tables and command not in tables:
        raise UsageError(f"{name} has no table [{command}], only {', '.join(tables)}.")
    shared = {key: value for key, value in config.items() if key not in tables}
    settings = {key.replace("_", "-"): value for key, value in (shared | tables.get(command, {})).items()}
    if unknown := settings.keys() - set(known):
        raise UsageError(f"{name}: {command} has no option {min(unknown)!r}. Known: {', '.join(sorted(known))}.")
    return settings
