"""One text saved in each format, with what its program adds around it."""

import csv
import gzip
import html
import io
import json
import textwrap
from email.message import EmailMessage

TITLE = "Will the library open again after two years in a shoe shop?"
HEADING = "What the council decided"
MENU = "<nav><ul><li><a href='/'>Home</a></li><li><a href='/news'>Read all the news of the valley</a></li></ul></nav>"


def blocks(text):
    first, *rest = text.strip().split("\n\n")
    return [("h1", TITLE), ("p", first), ("h2", HEADING), *(("p", paragraph) for paragraph in rest)]


def page(text):
    body = "".join(f"<{tag}>{html.escape(textwrap.fill(block))}</{tag}>\n" for tag, block in blocks(text))
    body = body.replace("Mayor", "<a href='/mayor'><b>Mayor</b></a>")
    figure = "<figure><img src='a.jpg'><figcaption>Water stands in the reading room.</figcaption></figure>"
    return (
        f"<!DOCTYPE html><html><head><title>News</title><script>var a = 'Ads were loaded.';</script></head><body>{MENU}"
        f"<div class='cookie-banner'><p>We use cookies to improve this site.</p></div><article>{body}{figure}</article>"
        "<aside><p>A dog won the county show.</p></aside><footer><p>All rights are reserved.</p></footer></body></html>"
    )


def markdown(text):
    marks = {"h1": "# ", "h2": "## ", "p": ""}
    body = "\n\n".join(marks[tag] + block for tag, block in blocks(text))
    body = body.replace("Mayor", "[**Mayor**](https://example.org/mayor)")
    return f"---\ntitle: News\n---\n{body}\n\n![Water stands in the room.](a.jpg)\n\n```\nprint('It ran.')\n```\n"


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def word(text):
    import docx

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "The Gazette is printed weekly."
    for tag, block in blocks(text):
        document.add_paragraph(block, {"h1": "Title", "h2": "Heading 2", "p": None}[tag])
    document.add_paragraph("Water stands in the reading room.", "Caption")
    return saved(document.save)


def pdf(text, size="A6", columns=1, password=None):
    from fpdf import FPDF

    class Report(FPDF):
        def header(self):
            self.set_font("Helvetica", size=8)
            self.text(10, 8, "The Gazette is printed weekly.")

        def footer(self):
            self.set_font("Helvetica", size=8)
            self.text(10, self.h - 8, f"Page {self.page_no()}")

    report = Report(format=(105, 148) if size == "A6" else size)
    report.set_top_margin(20)
    if password:
        report.set_encryption(owner_password=password, user_password=password)
    report.add_page()
    with report.text_columns(ncols=columns, line_height=1.2) as flow:
        for tag, block in blocks(text):
            report.set_font("Times", size={"h1": 18, "h2": 15, "p": 12}[tag])
            with flow.paragraph(bottom_margin=3) as paragraph:
                paragraph.write(block)
    return bytes(report.output())


def one_page(text):
    from fpdf import FPDF

    report = FPDF()
    report.add_page()
    report.set_font("Times")
    report.text(10, 10, text)
    return bytes(report.output())


def scan():
    from fpdf import FPDF
    from PIL import Image

    report = FPDF()
    report.add_page()
    report.image(Image.new("L", (40, 40), 200), w=180)
    return bytes(report.output())


def table(rows, delimiter=","):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return file.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def parquet(rows):
    import pyarrow.parquet

    return saved(lambda file: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file))


def mail(text):
    message = EmailMessage()
    message["Subject"], message["From"] = TITLE, "desk@example.org"
    message.set_content(text, cte="quoted-printable")
    message.add_attachment(b"\x00\x01", "application", "octet-stream", filename="a.bin")
    return bytes(message)


def every_format(text):
    """File names with their content."""
    wrapped = "\n\n".join(textwrap.fill(block, 60, break_on_hyphens=False) for block in text.split("\n\n"))
    rows = [["Tickets of March"], [], ["ID", "Text"], [7, text], ["", ""]]
    files = {
        "plain.txt": text,
        "windows.txt": wrapped.replace("\n", "\r\n").encode("cp1252"),
        "marked.txt": text.encode("utf-8-sig"),
        "wide.txt": text.encode("utf-16"),
        "unmarked.txt": text.encode("utf-16-le"),
        "packed.txt.gz": gzip.compress(text.encode()),
        "a.md": markdown(text),
        "a.html": page(text),
        "a.docx": word(text),
        "pages.pdf": pdf(text),
        "page.pdf": pdf(text, "A4"),
        "columns.pdf": pdf(text, columns=2),
        "a.eml": mail(text),
        "a.csv": table(rows),
        "german.csv": table(rows, ";").encode("cp1252"),
        "unicode.tsv": table(rows, "\t").encode("utf-16"),
        "a.xlsx": workbook(Tickets=rows),
        "a.json": json.dumps({"data": [{"body": text}]}, indent=2),
        "a.jsonl": json.dumps({"text": text}),
        "a.parquet": parquet([{"article": text, "highlights": "The library will open again in the spring."}]),
    }
    return {name: content if isinstance(content, bytes) else content.encode() for name, content in files.items()}
