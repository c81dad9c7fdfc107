"""The options that several commands share, declared once."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from esr.protocols import Device
from esr.record import CheckMode, Decoding, Preset, Quality, Style

_SUMMARY, _STAGES, _CANDIDATES, _INPUT, _RUNNING = "The summary", "Stages", "Candidates", "Input", "Running"

Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="Documents, tables, JSON Lines or folders; - is standard input.")
]
Output = Annotated[Path | None, Option("--output", "-o", help="Write here instead of standard output.")]

StyleOption = Annotated[
    Style | None, Option("--style", help="Whole sentences (default), or one line.", rich_help_panel=_SUMMARY)
]
Words = Annotated[int | None, Option(min=1, help="At most this many words.", rich_help_panel=_SUMMARY)]
Focus = Annotated[str | None, Option(help="Prefer facts about this topic.", rich_help_panel=_SUMMARY)]
Keep = Annotated[
    list[str] | None, Option(help="A phrase of the text that must appear. Repeatable.", rich_help_panel=_SUMMARY)
]
Avoid = Annotated[list[str] | None, Option(help="A phrase that must not appear. Repeatable.", rich_help_panel=_SUMMARY)]
Check = Annotated[
    CheckMode | None, Option(help="What to do with unsupported candidates (default: reject).", rich_help_panel=_SUMMARY)
]
QualityOption = Annotated[
    Quality | None,
    Option(
        "--quality", help="best adds bart-large-cnn's candidates: slower, and 1.6 GB more.", rich_help_panel=_SUMMARY
    ),
]

PresetOption = Annotated[
    Preset | None, Option("--preset", help="paper: the published pipeline.", rich_help_panel=_STAGES)
]
Parser = Annotated[
    str | None, Option(help="biaffine, spacy, stanza, conllu:FILE, a plug-in or a folder.", rich_help_panel=_STAGES)
]
Extractors = Annotated[
    list[str] | None,
    Option(
        "--extractor", help="clause, short, conjunct, corenlp:URL, ollie:FILE, ... Repeatable.", rich_help_panel=_STAGES
    ),
]
Refiners = Annotated[
    list[str] | None,
    Option("--refiner", help="pronouns, merge, comments, a plug-in, or none. Repeatable.", rich_help_panel=_STAGES),
]
Selector = Annotated[
    str | None, Option(help="span, pair, lead, oracle, a plug-in or a folder.", rich_help_panel=_STAGES)
]
Rewriter = Annotated[
    str | None, Option(help="bart, facts-only, concat, a plug-in, a folder or a hub name.", rich_help_panel=_STAGES)
]
Checker = Annotated[
    str | None, Option(help="facts, a plug-in, or a folder from train-checker.", rich_help_panel=_STAGES)
]
Reranker = Annotated[
    str | None, Option(help="fast, full, best, summscore, first, a plug-in or a folder.", rich_help_panel=_STAGES)
]

Candidates = Annotated[
    int | None,
    Option(min=1, max=100, help="How many to write. Default: 20 for a foreign model.", rich_help_panel=_CANDIDATES),
]
DecodingOption = Annotated[
    Decoding | None, Option("--decoding", help="How to search for them (default: beam).", rich_help_panel=_CANDIDATES)
]
Seed = Annotated[int | None, Option(min=0, help="The seed of nucleus sampling.", rich_help_panel=_CANDIDATES)]
Tokenizer = Annotated[
    str | None,
    Option(help="The hub name or folder of a CTranslate2 rewriter's tokenizer.", rich_help_panel=_CANDIDATES),
]

TextField = Annotated[str, Option(help="The field that holds the text.", rich_help_panel=_INPUT)]
ReferenceField = Annotated[
    str | None, Option(help="The field that holds the reference summary.", rich_help_panel=_INPUT)
]

DeviceOption = Annotated[Device, Option("--device", help="auto takes a GPU if there is one.", rich_help_panel=_RUNNING)]
Threads = Annotated[int, Option(min=0, help="CPU threads; 0 lets the library choose.", rich_help_panel=_RUNNING)]
BatchSize = Annotated[
    int, Option(min=1, help="Records at a time. Results do not depend on it.", rich_help_panel=_RUNNING)
]
