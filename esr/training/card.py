"""The card of a trained folder: data, terms, command and figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from esr.models.folder import WHOLE_MODEL, read_manifest


def _shown(name: str, value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.{3 if 'loss' in name or 0 < value < 1 else 1}f}"


def figure_table(figures: Mapping[str, float]) -> str:
    rows = [f"| {name} | {_shown(name, value)} |" for name, value in figures.items()]
    return "\n".join(["| Figure | Value |", "|---|---|", *rows])


def write_card(
    folder: Path,
    command: str,
    data: Sequence[str | Path],
    terms: str | None,
    figures: Mapping[str, float],
    settings: Mapping[str, object] | None = None,
) -> None:
    manifest = read_manifest(folder)
    kind = "trained in full from" if (folder / WHOLE_MODEL).exists() else "an adapter for"
    base = f", {kind} `{manifest.base}`" if manifest.base else ""
    listed = ", ".join(f"{name.replace('_', '-')} {value}" for name, value in (settings or {}).items())
    paragraphs = [
        f"# esr {manifest.stage}",
        f"A {manifest.stage}{base}. Load it with `--{manifest.stage} FOLDER`.",
        f"Data: {', '.join(f'`{path}`' for path in data)}.",
        f"Terms of the data: {terms or 'not stated.'}",
        f"```\n{command}\n```",
        listed and f"Settings: {listed}.",
        figure_table(figures),
    ]
    (folder / "README.md").write_text("\n\n".join(filter(None, paragraphs)) + "\n", encoding="utf-8")
