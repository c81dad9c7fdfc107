"""The formats of input files: telling them apart, and reading each with its library."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PurePath
from typing import Any, Literal, NamedTuple, TypeAlias

from esr.errors import EsrError
from esr.files import MAX_CHARACTERS, TOO_LONG, Unreadable, over

Format: TypeAlias = Literal[
    "text", "markdown", "html", "pdf", "docx", "eml", "csv", "tsv", "xlsx", "json", "jsonl", "parquet", "fairseq"
]
_SUFFIXES: dict[Format, str] = {
    "text": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx",
    "eml": ".eml",
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "xlsx": ".xlsx .xlsm",
    "json": ".json",
    "jsonl": ".jsonl .ndjson",
    "parquet": ".parquet",
    "fairseq": ".source",
}
BY_SUFFIX = {suffix: format for format, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# Some of these would pass for text, and their markup would end up in the summary.
_ADVICE = {
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pages"], "Save it as .docx or text."),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "Save it as .xlsx or CSV."),
    **dict.fromkeys([".ppt", ".pptx", ".epub", ".xml", ".mht", ".mhtml", ".msg"], "Save it as PDF or text."),
    **dict.fromkeys([".zip", ".tar", ".tgz", ".7z"], "Unpack the archive, and name the folder."),
    ".target": "Name the .source file, and this one is read with it.",
}
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*("|\}|$)')
_HTML = re.compile(rb"\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,5}<(!doctype html|html)\b", re.IGNORECASE | re.DOTALL)


class Row(NamedTuple):
    """One record's fields as its file has them. `where` names its place there."""

    cells: dict[str, Any]
    where: str
    error: str | None = None


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def detect(name: str, head: bytes) -> Format:
    """A file's format, by its name where that tells, and else by how it opens."""
    suffix = suffix_of(name)
    if suffix in _ADVICE:
        raise Unreadable(f"esr does not read {suffix} files. {_ADVICE[suffix]}")
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("It is an encrypted or old Office file. Save it as .docx or .xlsx, without a password.")
    if head.startswith(b"%PDF-"):
        return "pdf"
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    if head.startswith(b"PK\x03\x04"):
        return "xlsx" if b"xl/w" in head else "docx"
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    opening = head[:2000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return "json" if _JSON.match(opening) else "html" if _HTML.match(opening) else "text"


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Libraries meet a damaged file with errors of every class."""
    try:
        yield
    except (EsrError, ImportError):
        raise
    except Exception as error:
        raise Unreadable(f"It is damaged or not {kind} ({type(error).__name__}: {str(error)[:100]}).") from error


def office_file(data: bytes, limit: int) -> BytesIO:
    """The archive, unless it inflates past `limit`. Python unpacks no more of a member than its stated size."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        members = archive.infolist()
        markup = [member for member in members if member.filename.endswith((".xml", ".rels"))]
        if sum(m.file_size for m in markup) > limit or sum(m.file_size for m in members) > limit + len(data):
            raise Unreadable(over(limit))
        for member in markup:
            with archive.open(member) as part:
                untagged = 0
                while piece := part.read(1 << 16):  # XML parsers are slow and greedy over one endless text.
                    if (untagged := 0 if b"<" in piece else untagged + len(piece)) > MAX_CHARACTERS:
                        raise Unreadable(TOO_LONG)
    return BytesIO(data)


def joined(blocks: Iterable[tuple[str, str]]) -> str:
    """Each block comes with its mark: `# ` for a heading, `- ` for a list item."""
    kept, size = [], 0
    for mark, block in blocks:
        if text := "\n".join(" ".join(line.split()) for line in block.replace("\xad", "").strip().split("\n")):
            kept.append(mark + text)
            if (size := size + len(text)) > MAX_CHARACTERS:
                raise Unreadable(TOO_LONG)
    return "\n\n".join(kept)
