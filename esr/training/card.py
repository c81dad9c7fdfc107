"""The card of a trained folder: data, terms, command and figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from esr.models.folder import read_manifest


def figure_table(figures: Mapping[str, float]) -> str:
    rows = [
        f"| {name} | {value:,} |" if isinstance(value, int) else f"| {name} | {value:.1f} |"
        for name, value in figures.items()
    ]
    return "\n".join(["| Figure | Value |", "|---|---|", *rows])


def write_card(
    folder: Path, command: str, data: Sequence[Path], terms: str | None, figures: Mapping[str, float]
) -> None:
    manifest = read_manifest(folder)
    base = f", an adapter for `{manifest.base}`" if manifest.base else ""
    (folder / "README.md").write_text(
        f"# esr {manifest.stage}\n\nA {manifest.stage}{base}. Load it with `--{manifest.stage} FOLDER`.\n\n"
        f"Data: {', '.join(f'`{path}`' for path in data)}.\n\nTerms of the data: {terms or 'not stated.'}\n\n"
        f"```\n{command}\n```\n\n{figure_table(figures)}\n",
        encoding="utf-8",
    )
