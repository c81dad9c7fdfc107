"""The text of a document: paragraphs, headings and list items, with a blank line between any two."""

import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from esr.files import MAX_BYTES, MAX_CHARACTERS, MAX_MARKUP, TOO_LONG, Unreadable, decode
from esr.formats import Format, joined, office_file, parsing

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\r?\n\w+ ?[:=].*?\n\1\r?\n", re.DOTALL)
_TAG = re.compile(r"<!--.*?-->|<(script|style|figcaption)\b.*?</\1>|<[^<>]*>", re.DOTALL)
_INLINE = {"hi", "ref", "code", "del"}
_WORD_ML = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
# Of a paragraph's runs: not those of its text boxes, which are paragraphs too, nor hidden or moved ones.
_RUN_PARTS = (
    ".//w:r[count(ancestor::w:p) = $depth][not(w:rPr/w:vanish[not(@w:val = '0')] or parent::w:moveFrom)]"
    "/*[self::w:t or self::w:tab or self::w:br or self::w:cr or self::w:noBreakHyphen]"
)


def _text(data: bytes) -> str:
    if len(text := decode(data)) > MAX_CHARACTERS:
        raise Unreadable(TOO_LONG)
    return text


def _markdown(data: bytes) -> str:
    from html import unescape

    from markdown_it import MarkdownIt

    def blocks() -> Iterator[tuple[str, str]]:
        mark = ""
        for token in MarkdownIt().enable("table").parse(_FRONT_MATTER.sub("", _text(data))):
            mark = {"heading_open": "# ", "list_item_open": "- "}.get(token.type, mark)
            if token.type == "inline":
                # A soft break may be a wrapped line or a new speaker, which the sentence splitter tells apart.
                yield mark, "".join(_inline(child.type, child.content) for child in token.children or [])
                mark = ""
            elif token.type == "html_block":
                yield "", unescape(_TAG.sub("", token.content))
            elif token.type == "code_block" and token.content.rstrip().endswith((".", '."', ".”")):
                yield "", token.content  # An indented paragraph.

    return joined(blocks())


def _inline(kind: str, content: str) -> str:
    if kind.endswith("break") or (kind == "html_inline" and content.startswith("<br")):
        return "\n"
    return content if kind in ("text", "code_inline") else ""


def _html(data: bytes) -> str:
    return _article(decode(data))


def _article(page: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # Its downloader, which is not used, warns of absent proxies.
        import trafilatura

    if not re.search("<(html|body)", page, re.IGNORECASE):
        page = f"<html><body>{page}</body></html>"
    found: Any = trafilatura.bare_extraction(page, include_comments=False, prune_xpath=["//nav", "//figcaption"])
    if found is None:
        raise Unreadable("The page holds no article. If scripts write its text, print it to PDF from a browser.")
    return joined(_html_blocks(found.body, ""))


def _html_blocks(element: Any, mark: str) -> Iterator[tuple[str, str]]:
    mark = {"head": "# ", "item": "- "}.get(element.tag, mark)
    pieces = [element.text or ""]
    for child in element:
        if child.tag == "code" and element.tag == "body":
            pass
        elif child.tag in _INLINE:
            pieces += child.itertext()
        else:
            yield mark, " ".join("".join(pieces).split())
            yield from _html_blocks(child, mark)
            pieces = []
        pieces.append(child.tail or "")
    yield mark, " ".join("".join(pieces).split())


def _docx(data: bytes) -> str:
    """The body as Word shows it with all changes accepted, without captions and the table of contents."""
    import docx
    from lxml.etree import XPath

    def blocks() -> Iterator[tuple[str, str]]:
        document = docx.Document(office_file(data, MAX_MARKUP))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        parts = XPath(_RUN_PARTS, namespaces=_WORD_ML)
        for paragraph in document.element.body.iter("{*}p"):
            style = styles.get(paragraph.style, "") if hasattr(paragraph, "style") else "caption"
            if style.startswith(("caption", "toc")) or next(paragraph.iterancestors("{*}Fallback"), None) is not None:
                continue
            listed = style.startswith("list") or paragraph.find("{*}pPr/{*}numPr") is not None
            mark = "# " if style.startswith(("heading", "title", "subtitle")) else "- " if listed else ""
            depth = 1 + len(list(paragraph.iterancestors("{*}p")))
            yield mark, "".join(map(str, parts(paragraph, depth=depth)))

    with parsing("a Word file"):
        return joined(blocks())


def _eml(data: bytes) -> str:
    from email import message_from_bytes, policy

    with parsing("an e-mail"):
        if (body := message_from_bytes(data, policy=policy.default).get_body(("plain", "html"))) is None:
            raise Unreadable("The e-mail has no text. Save its attachments, and name those.")
        text: str = body.get_content() if body.get_content_charset() else decode(body.get_payload(decode=True))  # type: ignore[arg-type]
    return _article(text) if body.get_content_subtype() == "html" else text


# Each format's reader, and the most bytes that it takes.
READERS: dict[Format, tuple[Callable[[bytes], str], int]] = {
    "text": (_text, 4 * MAX_CHARACTERS),
    "markdown": (_markdown, 4 * MAX_CHARACTERS),
    "html": (_html, 4 * MAX_CHARACTERS),
    "eml": (_eml, MAX_MARKUP),
    "docx": (_docx, MAX_BYTES),
}
