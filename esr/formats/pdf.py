"""A PDF's lines put back into paragraphs, without page headers, footers and numbers."""

import re
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_double
from dataclasses import dataclass
from heapq import nlargest, nsmallest
from itertools import chain, pairwise
from math import hypot
from statistics import median_low
from typing import Any

from esr.files import MAX_CHARACTERS, TOO_LONG, Unreadable, over
from esr.formats import joined, parsing
from esr.progress import notice
from esr.text.lines import BULLET, SPEAKER
from esr.text.terms import unwrap

_PDFIUM = threading.Lock()  # The library is not safe for two threads, even on different files.
# PDFium drops the line break after a hyphen, and puts this in the hyphen's place.
_HYPHEN = "\ufffe"
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN}]*\S)?")
_PAGE_NUMBER = re.compile(r"[-–—\[( ]*(page |p\. ?)?(\d{1,4}|[ivx]{1,5})( ?(of|/) ?\d+)?[-–—\]) ]*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?:][\"”’')\]]*$")
_WORD = r"\w+(?:-\w+){0,4}"
# Shares of the page's height.
_MARGIN, _RIM = 0.09, 0.04
_LONG_LINE = 25
_PAGE_BYTES = 2 * MAX_CHARACTERS


@dataclass
class _Line:
    """Positions are in points. `top` is the baseline too, unless PDFium gave two lines as one.

    `height` is the share of the page that lies below.
    """

    text: str
    left: float
    right: float
    top: float
    base: float
    size: float
    height: float
    full: bool = False


def read(data: bytes, name: str) -> str:
    _check_streams(data)
    with _PDFIUM, parsing("a PDF"):
        pages, pictures = _pages(data)
    sizes: Counter[float] = Counter()
    for line in chain(*pages):
        sizes[line.size] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0.0)
    drops = (a.base - b.base for page in pages for a, b in pairwise(page) if a.size == b.size == size)
    steps = sorted(drop / size for drop in drops if size / 2 < drop < 2.7 * size)
    leading = steps[len(steps) // 5] if steps else 1.2  # The usual distance between lines, in type sizes.
    pages = _without_furniture(pages, size, leading)
    scans = [number + 1 for number in pictures if not pages[number]]
    if not any(pages) or 2 * len(scans) > len(pages):
        raise Unreadable("The PDF is scanned or has no text, only pictures of pages. Run OCR on it first.")
    if scans:
        notice(f"{name}: these pages are pictures, and were not read: {', '.join(map(str, scans))}.")
    words = Counter(re.findall(_WORD, " ".join(line.text for line in chain(*pages)).lower()))
    paragraphs = _paragraphs(pages, size, leading)
    return joined(("# " * _is_heading(lines, size), _unbroken(lines, words)) for lines in paragraphs)


def _check_streams(data: bytes) -> None:
    """PDFium holds a page in a hundred times its size, and ends the process if memory runs out."""
    for match in re.finditer(rb">>\s*stream\r?\n", data):
        described = data[max(0, match.start() - 1000) : match.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Image\b|/EmbeddedFile|/Length1", described):
            with suppress(zlib.error):
                packed = memoryview(data)[match.end() : data.find(b"endstream", match.end())]
                if len(zlib.decompressobj().decompress(packed, _PAGE_BYTES)) == _PAGE_BYTES:
                    raise Unreadable(over(_PAGE_BYTES))


def _is_heading(lines: list[_Line], size: float) -> bool:
    return (
        lines[0].size > 1.15 * size
        and sum(len(line.text) for line in lines) < 200
        and not lines[-1].text.rstrip("\"”’')").endswith(".")
    )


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
    from pypdfium2 import raw

    def measure(index: int) -> tuple[float, float]:
        """A character's type size and baseline."""
        matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
        raw.FPDFText_GetMatrix(page, index, matrix)
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        return round(abs(raw.FPDFText_GetFontSize(page, index)) * hypot(matrix.c, matrix.d), 1), y.value

    text, position, units = page.get_text_range(), 0, 0
    for match in _LINE.finditer(text):
        units += _units(text[position : match.start()])
        position, words = match.start(), match[0]
        # Three characters, since one may be an initial or a footnote's mark.
        ends = (1, _units(words[: len(words) // 2 + 1].rstrip()), _units(words))
        indices = [max(0, raw.FPDFText_GetCharIndexFromTextIndex(page, units + end - 1)) for end in ends]
        measures = [measure(index) for index in indices]
        size, middle = median_low(measures)
        top, base = (y if abs(y - middle) > 0.8 * size else middle for _, y in measures[::2])
        words = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), words)
        words = re.sub("^[\ue000-\uf8ff]", "•", words).replace(_HYPHEN, "-").replace("\0", " ")
        left, right = page.get_charbox(indices[0])[0], page.get_charbox(indices[2])[2]
        yield _Line(words, left, right, top, base, size or 1.0, (base - box[1]) / (box[3] - box[1]))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _without_furniture(pages: list[list[_Line]], size: float, leading: float) -> list[list[_Line]]:
    """Furniture stands at a page's edge, and is a page number, recurs in its place, or lies in the margin."""

    def key(line: _Line) -> tuple[str, int]:
        """Sentences that differ in a figure are different sentences."""
        return line.text if line.text.endswith(".") else re.sub(r"\d+", "0", line.text), round(line.base / 4)

    edges = [_edges(page, 1.3 * leading * size) for page in pages]
    counts = Counter(key(line) for edge in edges for line in edge)
    often = max(2, min(3, len(pages) // 2))

    def furniture(line: _Line) -> bool:
        marginal = min(line.height, 1 - line.height) < (_MARGIN if line.size < 0.95 * size else _RIM)
        return marginal or counts[key(line)] >= often or bool(_PAGE_NUMBER.fullmatch(line.text))

    return [[line for line in page if not (line in edge and furniture(line))] for page, edge in zip(pages, edges)]


def _edges(page: list[_Line], gap: float) -> list[_Line]:
    """The few lines at the top and the bottom that a gap or another type size sets off from the rest."""
    found: list[_Line] = []
    for outer in (nsmallest(4, page, lambda line: line.base), nlargest(4, page, lambda line: line.base)):
        for count, (line, following) in enumerate(zip(outer[:3], [*outer[1:], None]), 1):
            if not following or line.size != following.size or abs(line.base - following.base) > gap:
                found += [line for line in outer[:count] if not 0.2 < line.height < 0.8 and line not in found]
    return found


def _paragraphs(pages: list[list[_Line]], size: float, leading: float) -> Iterator[list[_Line]]:
    """Footnotes wait for the end of the paragraph that they interrupt."""
    body: list[list[_Line]] = []
    notes: list[list[_Line]] = []
    for page in pages:
        end = max((count for count, line in enumerate(page, 1) if line.size > 0.9 * size), default=len(page))
        for number, line in enumerate(page):
            line.full = _is_full(page, number)
            waiting = body if number < end else notes
            if waiting and _carries_on(waiting[-1][-1], line, leading):
                waiting[-1].append(line)
                continue
            if waiting is body:
                yield from (*body, *notes)
                del body[:], notes[:]
            waiting.append([line])
    yield from (*body, *notes)


def _is_full(page: list[_Line], number: int) -> bool:
    """Whether the line broke for lack of room. Short lines may be a list, unless one is plainly wrapped."""
    line = page[number]
    near = [other for other in page[max(0, number - 3) : number + 4] if abs(other.left - line.left) <= 4 * line.size]
    word = page[number + 1].text.partition(" ")[0] if number + 1 < len(page) else line.text[:8]
    needed = (line.right - line.left) * (1 + (1 + len(word)) / len(line.text))
    wrapped = len(line.text) >= _LONG_LINE or any(other.text[0].islower() for other in near)
    return wrapped and needed > 0.8 * (max(other.right for other in near) - line.left)


def _carries_on(line: _Line, following: _Line, leading: float) -> bool:
    """Whether `following` belongs to the paragraph of `line`."""
    ended = bool(_SENTENCE_END.search(line.text))
    if not ended and following.text[0].islower():
        return True
    if not line.full or abs(line.size - following.size) > 0.12 * line.size or SPEAKER.match(following.text):
        return False
    if following.base > line.base + line.size:  # The top of the next column or page.
        return not ended
    indented = following.left - line.left > following.size / 2
    if (ended and indented) or (BULLET.match(following.text) and (ended or not following.text[0].isdigit())):
        return False
    return line.base - following.top < 1.2 * leading * max(line.size, following.size)


def _unbroken(paragraph: list[_Line], words: Counter[str]) -> str:
    """A hyphen at a line's end stays or goes as the rest of the document suggests."""

    def mend(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        if words[first + second]:
            return match[1] + match[2]
        compound = "-" in first + second or words[f"{first}-{second}"] or min(words[first], words[second]) > 1
        return f"{match[1]}-{match[2]}" if compound else match[0]

    return unwrap(
        re.sub(rf"\b({_WORD})-\n({_WORD})", mend, "\n".join(line.text for line in paragraph).replace("\xad\n", ""))
    )
