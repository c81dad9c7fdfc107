"""A PDF's lines put back into paragraphs, without page headers, footers and numbers."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import median_low
from typing import Any

from esr.files import MAX_CHARACTERS, TOO_LONG, Unreadable
from esr.formats import joined, parsing
from esr.progress import notice
from esr.text.segment import BULLET
from esr.text.terms import unwrap

_PDFIUM = threading.Lock()  # The library is not safe for two threads, even on different files.
# PDFium drops the line break after a hyphen, and puts this in the hyphen's place.
_HYPHEN = "\ufffe"
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN}]*\S)?")
_PAGE_NUMBER = re.compile(r"[-–—\[( ]*(page |p\. ?)?(\d{1,4}|[ivx]{1,5})( ?(of|/) ?\d+)?[-–—\]) ]*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?:][\"”’')\]]*$")
_MARGIN = 0.09


@dataclass
class _Line:
    """Positions are in points. `height` is the share of the page that lies below the line."""

    text: str
    left: float
    right: float
    base: float
    size: float
    height: float


def read(data: bytes, name: str) -> str:
    """The text. A paragraph set larger than the body is a heading."""
    with _PDFIUM, parsing("a PDF"):
        pages, pictures = _pages(data)
    sizes: Counter[float] = Counter()
    for line in chain(*pages):
        sizes[line.size] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0.0)
    pages = _without_furniture(pages, size)
    scans = [number + 1 for number in pictures if not pages[number]]
    if not any(pages) or 2 * len(scans) > len(pages):
        raise Unreadable("The PDF is scanned or has no text, only pictures of pages. Run OCR on it first.")
    if scans:
        notice(f"{name}: these pages are pictures, and were not read: {', '.join(map(str, scans))}.")
    words = set(re.findall(r"\w+(?:-\w+)?", " ".join(line.text for line in chain(*pages)).lower()))
    return joined(("# " * (lines[0].size > 1.15 * size), _unbroken(lines, words)) for lines in _paragraphs(pages, size))


def _pages(data: bytes) -> tuple[list[list[_Line]], list[int]]:
    """Each page's lines, and the positions of the pages that have pictures."""
    import pypdfium2
    from pypdfium2 import raw

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("The PDF is encrypted. Save a copy without the password.") from None
        raise
    pages, pictures, characters = [], [], 0
    with document:
        for number, page in enumerate(document):
            text = page.get_textpage()
            if (characters := characters + text.count_chars()) > MAX_CHARACTERS:
                raise Unreadable(TOO_LONG)
            pages.append(list(_lines(text, page.get_bbox())))
            if len(pages[-1]) < 5 and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                pictures.append(number)
            page.close()
    return pages, pictures


def _lines(page: Any, box: tuple[float, float, float, float]) -> Iterator[_Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    text, position, units = page.get_text_range(), 0, 0
    for match in _LINE.finditer(text):
        units += _units(text[position : match.start()])
        position, length = match.start(), _units(match[0])
        first, middle, last = (
            page.get_charbox(max(0, character_at(page, units + offset)), loose=True)
            for offset in (0, _units(match[0][: len(match[0]) // 2].rstrip()) - (length > 1), length - 1)
        )
        size = round(median_low(top - bottom for _, bottom, _, top in (first, middle, last)), 1)
        words = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), match[0])
        words = re.sub("^[\ue000-\uf8ff]", "•", words).replace(_HYPHEN, "-").replace("\0", "")
        yield _Line(words, first[0], last[2], middle[1], size, (middle[1] - box[1]) / (box[3] - box[1]))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _without_furniture(pages: list[list[_Line]], size: float) -> list[list[_Line]]:
    """Furniture stands at a page's edge, and is a page number, recurs in its place, or is small print in the margin."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.base / 4)

    edges = [_edges(page) for page in pages]
    counts = Counter(key(line) for edge in edges for line in edge)
    often = max(2, min(3, len(pages) // 2))

    def furniture(line: _Line) -> bool:
        small = line.size < 0.95 * size and not _MARGIN < line.height < 1 - _MARGIN
        return small or counts[key(line)] >= often or bool(_PAGE_NUMBER.fullmatch(line.text))

    return [[line for line in page if not (line in edge and furniture(line))] for page, edge in zip(pages, edges)]


def _edges(page: list[_Line]) -> list[_Line]:
    """The few lines at the top and the bottom that a gap or another type size sets off from the rest."""
    found: list[_Line] = []
    for sign in (1, -1):
        outer = sorted(page, key=lambda line: sign * line.base)[:4]
        for count, (line, following) in enumerate(zip(outer[:3], [*outer[1:], None]), 1):
            if not following or line.size != following.size or abs(line.base - following.base) > 1.5 * line.size:
                found += [line for line in outer[:count] if not 0.2 < line.height < 0.8]
    return found


def _paragraphs(pages: list[list[_Line]], size: float) -> Iterator[list[_Line]]:
    drops = (a.base - b.base for page in pages for a, b in pairwise(page) if a.size == b.size == size)
    steps = sorted(drop for drop in drops if drop > size / 2)
    leading = steps[len(steps) // 5] if steps else size
    paragraph: list[_Line] = []
    full = False
    for page in pages:
        for line in page:
            if paragraph and not _carries_on(paragraph[-1], line, full, leading * line.size / size):
                yield paragraph
                paragraph = []
            paragraph.append(line)
            column = [other.right for other in page if abs(other.left - line.left) < 4 * size]
            full = (max(column) - line.left) * 0.7 < line.right - line.left
    if paragraph:
        yield paragraph


def _carries_on(line: _Line, following: _Line, full: bool, leading: float) -> bool:
    """Whether `following` belongs to the paragraph of `line`, which fills most of its column if it is `full`."""
    ended = bool(_SENTENCE_END.search(line.text))
    if not ended and following.text[0].islower():
        return True
    if abs(line.size - following.size) > 0.12 * line.size or (BULLET.match(following.text) and (ended or not full)):
        return False
    if following.base > line.base + line.size:  # The top of the next column or page.
        return full and not ended
    indented = following.left - line.left > following.size / 2
    return full and line.base - following.base < 1.2 * leading and not (ended and indented)


def _unbroken(paragraph: list[_Line], words: set[str]) -> str:
    """A hyphen at a line's end stays or goes as the word is spelled elsewhere in the document."""

    def mend(match: re.Match[str]) -> str:
        spellings = (match[1] + match[2], f"{match[1]}-{match[2]}")
        return next((spelling for spelling in spellings if spelling.lower() in words), match[0])

    return unwrap(re.sub(r"\b(\w+)-\n(\w+)", mend, "\n".join(line.text for line in paragraph).replace("\xad\n", "")))
