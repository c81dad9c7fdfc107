"""The text of a document: paragraphs, headings and list items, with a blank line between any two."""

import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from esr.files import MAX_BYTES, MAX_CHARACTERS, MAX_MARKUP, TOO_LONG, Unreadable, decode
from esr.formats import Format, joined, office_file, parsing

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\s+\w+ ?[:=].*?[\r\n]\1\s", re.DOTALL)
_TAG = re.compile(r"<!--.*?(-->|$)|<(script|style|figcaption)\b.*?(</\2>|$)|<[^<>]*>", re.DOTALL)
_SPACE = re.compile(r"\s+")
_NOT_ARTICLE = ("nav", "figcaption", "del", "s", "script", "style")
_INLINE = {"hi", "ref", "code"}
_WORD_ML = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
# Word saves a text box twice, the second time as a fallback.
_PARAGRAPHS = "descendant::w:p[descendant::w:t][not(ancestor::*[local-name() = 'Fallback'])]"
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
        for token in MarkdownIt().enable(["table", "strikethrough"]).parse(_FRONT_MATTER.sub("", _text(data))):
            mark = {"heading_open": "# ", "list_item_open": "- "}.get(token.type, mark)
            if token.type == "inline":
                # A soft break may be a wrapped line or a new speaker, which the sentence splitter tells apart.
                yield mark, "".join(_inline(token.children or []))
                mark = ""
            elif token.type == "html_block":
                yield "", unescape(_TAG.sub("", token.content))
            elif token.type == "code_block" and token.content.rstrip().endswith((".", '."', ".”")):
                yield "", token.content  # An indented paragraph.

    return joined(blocks())


def _inline(tokens: list[Any]) -> Iterator[str]:
    struck = 0
    for token in tokens:
        struck += token.nesting * (token.tag == "s")
        if token.type.endswith("break") or (token.type == "html_inline" and token.content.startswith("<br")):
            yield "\n"
        elif token.type in ("text", "code_inline") and not struck:
            yield token.content


def _html(data: bytes) -> str:
    return _article(decode(data))


def _article(page: str) -> str:
    from lxml import etree, html

    with warnings.catch_warnings(action="ignore"):  # Its downloader, which is not used, warns of absent proxies.
        from trafilatura import bare_extraction
        from trafilatura.settings import Extractor

    with parsing("HTML"):
        tree = html.document_fromstring(page.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
        etree.strip_elements(tree, etree.Comment, *_NOT_ARTICLE, with_tail=False)
        etree.strip_tags(tree, "time", "q")  # They are words of a sentence, which the library would cut out.
        if (size := sum(len(text.strip()) for text in tree.itertext())) > MAX_CHARACTERS:
            raise Unreadable(TOO_LONG)
        for typed in tree.xpath("//pre[not(code)]"):
            paragraphs = re.split(r"\n\s*\n", typed.text_content())
            typed.clear(keep_tail=True)
            typed.tag = "div"
            for paragraph in paragraphs:
                etree.SubElement(typed, "p").text = paragraph
        for body in tree.xpath("/html/body[p][not(.//article or .//main)]"):  # A plain page is its own article.
            body.tag = "article"
            etree.SubElement(tree, "body").append(body)
        options = Extractor(output_format="python", comments=False)
        # Below this size it takes the whole page, menus and all, even if the page is short.
        options.min_extracted_size = min(options.min_extracted_size, 1 + size // 10)
        found: Any = bare_extraction(tree, options=options)
    if found is None:
        raise Unreadable("The page holds no article. If scripts write its text, print it to PDF from a browser.")
    return joined(_html_blocks(found.body, ""))


def _html_blocks(element: Any, mark: str) -> Iterator[tuple[str, str]]:
    mark = {"head": "# ", "item": "- "}.get(element.tag, mark)
    text = _SPACE.sub(" ", element.text or "")
    for child in element:
        if child.tag == "lb":
            text += "\n"
        elif child.tag not in _INLINE:
            yield mark, text
            yield from _html_blocks(child, mark)
            text = ""
        elif element.tag != "body" or child.tag != "code":
            text += _SPACE.sub(" ", "".join(child.itertext()))
        text += _SPACE.sub(" ", child.tail or "")
    yield mark, text


def _docx(data: bytes) -> str:
    """The body as Word shows it with all changes accepted, without captions and the table of contents."""
    import docx
    from lxml.etree import XPath

    def blocks() -> Iterator[tuple[str, str]]:
        document = docx.Document(office_file(data, MAX_MARKUP))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        parts = XPath(_RUN_PARTS, namespaces=_WORD_ML)
        for paragraph in XPath(_PARAGRAPHS, namespaces=_WORD_ML)(document.element):
            style = styles.get(paragraph.style, "")
            if style.startswith(("caption", "toc")):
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
