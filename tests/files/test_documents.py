import gzip
import io
import subprocess
import sys
import zipfile

import documents as d
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import parse_lines

import esr
from esr.files import MAX_CHARACTERS, decode
from esr.formats import BY_SUFFIX
from esr.language import is_foreign
from esr.reading import read, read_upload


def text_of(name, data):
    (record,) = read_upload(name, data if isinstance(data, bytes) else data.encode())
    return record.text


@pytest.fixture(scope="module")
def accented(article):
    return article.replace("shoe shop", "café").replace("$", "£")


@pytest.fixture(scope="module")
def files(accented):
    return d.every_format(accented)


def test_every_format_gives_the_articles_own_words(files, accented):
    for name, data in files.items():
        paragraphs = [block for block in text_of(name, data).split("\n\n") if not block.startswith("# ")]
        assert " ".join(paragraphs).split() == accented.split(), name
        assert all(paragraph.rstrip().endswith((".", '."')) for paragraph in paragraphs), name


def test_every_format_gives_the_same_summary(cli, tmp_path, files):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    summaries = dict(
        zip(sorted(files), (r["summary"] for r in parse_lines(cli("summarize", tmp_path).out)), strict=True)
    )
    assert summaries == dict.fromkeys(files, summaries["plain.txt"])


@pytest.mark.parametrize("name", ["a.html", "a.docx", "page.pdf", "a.xlsx", "a.parquet", "a.json", "packed.txt.gz"])
def test_content_tells_the_format_where_the_name_does_not(files, name):
    assert text_of("download", files[name]) == text_of(name, files[name])


@given(st.text(st.characters(codec="cp1252", categories=["L", "P", "S"]), max_size=8))
def test_encodings_round_trip(word):
    text = f"The café sold “{word}” for £5."
    assert {decode(text.encode(name)) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")} == {text}


def test_word_gives_what_it_shows_with_changes_accepted():
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = docx.Document()
    runs = (
        "<w:r><w:t xml:space='preserve'>The plant will </w:t></w:r><w:del><w:r><w:delText>surely</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>not</w:t></w:r></w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>HIDDEN</w:t></w:r>"
        "<w:hyperlink><w:r><w:t xml:space='preserve'> close.</w:t></w:r></w:hyperlink>"
    )
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))
    document.add_table(1, 1).cell(0, 0).text = "Jobs are safe."
    document.add_paragraph("Pay rises", "List Bullet")
    assert text_of("a.docx", d.saved(document.save)) == "The plant will not close.\n\nJobs are safe.\n\n- Pay rises"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "The plant will ~~surely~~ not close.\n\n* Pay rises\n* Jobs stay"),
        ("a.html", "<p>The plant will <del>surely</del> <em>not</em> close.</p><ul><li>Pay rises<li>Jobs stay</ul>"),
        ("a.html", f"<body>{d.MENU}<p>The plant will not close.</p><ul><li>Pay rises<li>Jobs stay</ul></body>"),
    ],
)
def test_a_short_page_keeps_its_blocks_and_not_what_is_struck_out(name, content):
    assert text_of(name, content) == "The plant will not close.\n\n- Pay rises\n\n- Jobs stay"


def test_a_pdf_mends_hyphens_and_keeps_a_sentence_whole_across_a_footnote():
    from fpdf import FPDF

    pages = [
        [(700, 11, "The fourth-quarter report says that resi-"), (713, 11, "dents gave more in the fourth-")],
        [(100, 11, "quarter than they had given in the whole of"), (113, 11, "March and April.")],
    ]
    pages[0].append((740, 8, "1 The figures are not audited."))
    report = FPDF(unit="pt")
    for lines in pages:
        report.add_page()
        for y, size, line in lines:
            report.set_font("Times", size=size)
            report.text(70, y, line)
    assert text_of("a.pdf", bytes(report.output())) == (
        "The fourth-quarter report says that residents gave more in the fourth-quarter than they had given in the "
        "whole of March and April.\n\n1 The figures are not audited."
    )


def inflating(office, member):
    with (
        zipfile.ZipFile(io.BytesIO(office)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", 8, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w") as part:
                part.writelines([b" " * 10**6] * 410 if name == member else [old.read(name)])
    return file.getvalue()


GERMAN = "Die Stadt wird ihre Bibliothek im März wieder öffnen, zwei Jahre nach einer schweren Flut."
BOMB = gzip.compress(b"word " * 2_000_000) * 1000
REFUSED = {
    "long.txt": (lambda: b"a " * (MAX_CHARACTERS // 2) + b"a", "10,000,000"),
    "bomb.txt.gz": (lambda: BOMB, "inflates"),
    "bomb.jsonl.gz": (lambda: BOMB, "10,000,000"),
    "bomb.csv.gz": (lambda: BOMB, "10,000,000"),
    "bomb.docx": (lambda: inflating(d.word("Ann left."), "word/document.xml"), "inflates"),
    "bomb.xlsx": (lambda: inflating(d.workbook(a=[["text"]]), "xl/worksheets/sheet1.xml"), "inflates"),
    "bomb.pdf": (lambda: d.one_page("word " * 4_100_000), "inflates"),
    "scan.pdf": (d.scan, "scanned"),
    "locked.pdf": (lambda: d.pdf("Ann left.", password="secret"), "encrypted"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "encrypted"),
    "torn.pdf": (lambda: d.pdf("Ann left.")[:300], "damaged"),
    "german.txt": (GERMAN.encode, "not English"),
    "russian.txt": (lambda: ("Городской совет во вторник одобрил ремонт библиотеки. " * 3).encode("cp1251"), "English"),
    "old.rtf": (lambda: rb"{\rtf1 Ann left.}", "Save it as"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory cap.")
def test_refusals_name_their_cause_under_a_memory_cap_and_load_no_model(tmp_path):
    for name, (make, _) in REFUSED.items():
        (tmp_path / name).write_bytes(make())
    program = (
        "import resource, sys; from esr.cli.main import main; resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9,) * 2)\n"
        "try: main()\nfinally: print('ctranslate2' in sys.modules)"
    )
    command = [sys.executable, "-c", program, "summarize", "--format", "text", *REFUSED]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (1, "False")
    for line, (name, (_, cause)) in zip(done.stderr.splitlines(), REFUSED.items(), strict=True):
        assert name in line and cause in line


@given(
    st.sampled_from(sorted(BY_SUFFIX)), st.binary(max_size=40) | st.text('a,;\t\n"[]{}<>:', max_size=40).map(str.encode)
)
def test_any_bytes_give_records_or_an_input_error(suffix, data):
    try:
        records = list(read_upload(f"a{suffix}", data))
    except esr.InputError as error:
        assert f"a{suffix}" in str(error)
    else:
        assert records and all(record.to_json() for record in records)


@pytest.mark.parametrize(
    "text",
    [
        "Rain fell.",
        "Guests: Ursula von der Leyen, Luis de la Fuente, Jan van der Berg, Maria dos Santos, Juan de los Santos y Rio.",
        "JOSÉ GARCÍA MÁRQUEZ, FRANÇOIS LEFÈVRE, JÜRGEN MÜLLER WIN MEDALS",
        "Kliczko met Владимир Владимирович, 习近平, 安倍晋三 in Kyiv.",
        "jose luis rodriguez zapatero met hugo chavez , evo morales , rafael correa in caracas",
        "lol omg u gonna b l8 2nite? idk brb ttyl hahahahahahaha nooooooo kk thx xoxo",
        f"The mayor said that the town was ready, and she read out the notice: “{GERMAN}”",
    ],
)
def test_odd_english_is_not_refused(text):
    assert not is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [GERMAN, GERMAN.upper(), "Hola, no puedo entrar en mi cuenta desde ayer.", "市议会周二批准了图书馆的维修计划。"],
)
def test_other_languages_are_refused(text):
    with pytest.raises(esr.RecordError, match="not English"):
        esr.summarize(text)


def test_plain_english_loads_no_detector(tmp_path, accented):
    (tmp_path / "a.txt").write_text(accented, encoding="utf-8")
    program = "import sys, esr.reading as r; list(r.read('a.txt')); print({'chardet', 'py3langid'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True).stdout.strip() == b"set()"


def test_a_folder_is_read_in_order_and_one_bad_file_fails_alone(tmp_path):
    names = ["b.txt", "a/c.md", "d.pdf", "e.html", "e_files/ad.html", ".git/f.txt", "~$g.docx", "h.png"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Ann left.")
    records = list(read(tmp_path))
    assert [(r.id.removeprefix(f"{tmp_path}/"), bool(r.error)) for r in records] == [
        ("a/c.md", False),
        ("b.txt", False),
        ("d.pdf", True),
        ("e.html", False),
    ]


def test_an_uploads_name_is_never_opened(tmp_path):
    (tmp_path / "a.target").write_text("A secret.\n")
    (record,) = read_upload(str(tmp_path / "a.source"), b"Ann left.\n")
    assert (record.text, record.meta) == ("Ann left.", {})
