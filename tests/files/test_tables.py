import csv
import datetime
import gzip
import io
import json

import documents as d
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import json_lines, parse_lines

import esr
from esr.cli.output import markdown
from esr.reading import Fields, read, read_upload, references

QUICK = ("--selector", "lead", "--rewriter", "concat", "--check", "off")
ONE, TWO = "Ann Lee sold the red barn on Monday.", "Tom Hale bought a small boat in May."


def texts(name, content, **fields):
    data = content if isinstance(content, bytes) else content.encode()
    return [record.error or record.text for record in read_upload(name, data, Fields(**fields))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"sep=;\nid;TEXT\n1;{ONE}\n2;{TWO}\n"),
        ("a.csv", f"Exported,2 March\nAll tickets were closed by Friday.,\n,\nid, text \n1,{ONE}\n,\n2,{TWO}"),
        ("a.csv", f"id|subject|Description\r1|My barn is gone since last week|{ONE}\r2|Boat|{TWO}\r"),
        ("a.csv", f"id,kind,body\n1,text,{ONE}\nid,kind,body\n2,chat,{TWO}\n"),
        ("a.csv", f",text\n0,{ONE}\n1,{TWO}\n"),
        ("a.csv", f"note\n{ONE}\n{TWO}\n"),
        ("a.json", json.dumps([ONE, TWO])),
        ("a.json", json_lines([{"Text": ONE}, {"Text": TWO}])),
        ("a.jsonl", json.dumps([{"text": ONE}, {"text": TWO}], indent=1)),
        ("a.jsonl", json_lines([{"text": ONE}, {"text": TWO}]).encode("utf-16")),
        ("a.jsonl", json_lines([{"text": ONE, "score": float("nan")}, {"text": TWO, "NaN": 1}])),
        ("a.source", f"{ONE}\r\n{TWO}"),
    ],
)
def test_tables_as_people_save_them(name, content):
    assert texts(name, content) == [ONE, TWO]


@given(st.lists(st.text('a ,;|\t"\n', max_size=12), min_size=1, max_size=4), st.sampled_from(",;|\t"))
def test_any_separator_inside_a_text_stays_there(pieces, delimiter):
    written = [f"Ann {piece} left." for piece in pieces]
    assert texts("a.csv", d.table([["id", "text"], *enumerate(written)], delimiter)) == written


def test_quotation_marks_are_text_in_a_file_that_quotes_nothing():
    written = ['"We won," Ann said.', '"It rained all day.', "Tom, Sue and Raj left."]
    assert texts("a.tsv", "\n".join(["id\ttext", *(f"1\t{text}" for text in written)])) == written
    assert texts("a.csv", "\n".join(["text", *written])) == written


def test_a_broken_row_is_named_and_its_neighbours_are_whole():
    found = texts("a.csv", f'id,text\n1,{ONE}\n2,Tom left, Ann stayed.\n3,{TWO}\n4,"It was cut')
    assert [found[0], found[2]] == [ONE, TWO]
    assert "line 3" in found[1] and "3 cells" in found[1] and "line 5" in found[3]


def test_a_binary_line_fails_alone():
    first, bad, last = texts("a.jsonl", b'{"text": "Ann left."}\n\0\x81\x01\n{"text": "Bo came."}')
    assert (first, last) == ("Ann left.", "Bo came.") and "line 2" in bad


def test_an_accent_far_down_a_windows_file_is_read_right():
    rows = [["id", "text"], *[[1, ONE]] * 3000, [2, "The café’s door shut."]]
    assert texts("a.csv", d.table(rows).encode("cp1252"))[-1] == "The café’s door shut."


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        (f"id,question,answer\n1,{ONE},{TWO}\n", {}, "--text-field with one of: id, question, answer"),
        (f"id,body\n1,{ONE}\n", {"text": "bdy"}, "No column is 'bdy'.*id, body"),
        (f"text,text\n{ONE},{TWO}\n", {}, "Two columns"),
        (f"1,{ONE}\n2,{TWO}\n", {}, "no header"),
        ("id,text\n", {}, "no rows"),
    ],
)
def test_an_unclear_table_is_refused(content, fields, cause):
    with pytest.raises(esr.InputError, match=cause):
        texts("a.csv", content, **fields)


def test_the_sheet_is_found_or_asked_for():
    assert texts("a.xlsx", d.workbook(Totals=[["n"], [1]], Notes=[["Read me"], [TWO]], Data=[["text"], [ONE]])) == [ONE]
    both = d.workbook(March=[["text"], [ONE]], April=[["text"], [TWO]])
    assert texts("a.xlsx", both, sheet="april") == [TWO]
    with pytest.raises(esr.InputError, match=r"--sheet.*March, April"):
        texts("a.xlsx", both)


def test_fairseq_pairs_keep_their_lines_together(tmp_path):
    (tmp_path / "val.source").write_text(f"{ONE}\n\n{TWO}\n")
    (tmp_path / "val.target").write_text("Sold.\nNothing.\nBought.\n")
    assert [(r.text, *references(r)) for r in read(tmp_path)] == [(ONE, "Sold."), ("", "Nothing."), (TWO, "Bought.")]
    (tmp_path / "val.target").write_text("Sold.\n")
    with pytest.raises(esr.InputError, match="differ in length"):
        list(read(tmp_path))


def test_datasets_and_data_frames():
    import datasets

    split = datasets.Dataset.from_dict({"article": [ONE, TWO], "highlights": ["Sold.", "Bought."], "id": ["a", "b"]})
    for source in (split, split.to_iterable_dataset(), split.to_pandas()):
        records = read(source, reference_field="highlights")
        assert [(r.id, r.text, *references(r)) for r in records] == [("a", ONE, "Sold."), ("b", TWO, "Bought.")]
    with pytest.raises(esr.UsageError, match=r"splits.*train"):
        read(datasets.DatasetDict(train=split))


def test_csv_comes_back_as_it_came_with_the_summary_added(cli, tmp_path):
    rows = [["ID", "Body", "summary", "n"], ["007", ONE, "a\r\nb", "-5"], ["8", "", "é", ""], ["9", TWO, "", ""]]
    (tmp_path / "in.csv").write_bytes(d.table(rows, ";").encode("cp1252"))
    assert cli("summarize", tmp_path / "in.csv", *QUICK, "-o", tmp_path / "out.csv").status == 1
    written = (tmp_path / "out.csv").read_bytes().decode()
    assert written.startswith("\ufeff")
    found = list(csv.reader(io.StringIO(written[1:], newline=""), delimiter=";"))
    assert [row[:4] for row in found] == rows
    assert [row[4][:7] for row in found] == ["esr_sum", "Ann Lee", "", "Tom Hal"]
    assert "empty" in found[2][5]


def test_a_table_can_be_piped(cli):
    result = cli("summarize", "-", "--input-format", "csv", "--format", "tsv", *QUICK, stdin="n,text\n1,Ann left.\n")
    assert result.out == "n\ttext\tsummary\terror\r\n1\tAnn left.\tAnn left.\t\r\n"


def test_workbooks_and_parquet_keep_their_types(cli, tmp_path):
    import openpyxl
    import pyarrow.parquet

    row = {"n": 3, "day": datetime.datetime(2024, 3, 1, 9, 30), "open": True, "text": "Ann left."}
    (tmp_path / "in.xlsx").write_bytes(d.workbook(a=[list(row), list(row.values())]))
    (tmp_path / "in.parquet").write_bytes(d.parquet([row]))
    for suffix in ("xlsx", "parquet"):
        assert cli("summarize", tmp_path / f"in.{suffix}", *QUICK, "-o", tmp_path / f"out.{suffix}").status == 0
    expected = {**row, "summary": "Ann left.", "error": None}
    assert dict(zip(*openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)) == expected
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist() == [expected]


def test_a_cell_that_excel_would_cut_is_refused(cli, tmp_path):
    result = cli("summarize", "-", "-o", tmp_path / "out.xlsx", stdin=json_lines([{"text": "Ann left. " * 4000}]))
    assert result.status == 2 and "Row 2" in result.err and not list(tmp_path.iterdir())


def test_text_stays_text_in_every_output(cli, tmp_path):
    import openpyxl

    rows = json_lines([{"id": "\x1b]0;x\x07\x9b", "text": "=SUM(A1)\x1b[2J", "@note": "+cmd"}])
    shown = {
        name: cli("summarize", "-", *QUICK, "--format", name, stdin=rows).out
        for name in ("text", "markdown", "jsonl", "csv")
    }
    assert all("SUM" in out and not {"\x1b", "\x07", "\x9b"} & set(out) for out in shown.values())
    header, row = csv.reader(io.StringIO(shown["csv"]))
    assert (header[2], row[2], row[3][:5]) == ("'@note", "'+cmd", "'=SUM")
    cli("summarize", "-", *QUICK, "-o", tmp_path / "a.xlsx", stdin=rows)
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["D2"]
    assert (cell.data_type, cell.value[:4]) == ("s", "=SUM")


@given(st.text("a1 .)#*_[]()!<>&;`~|+-=\\", min_size=1).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    from markdown_it import MarkdownIt

    _, inline, _ = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown(text))
    assert [(child.type, child.content) for child in inline.children] == [("text", text.strip())]


def test_the_outputs_name_chooses_its_format(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Ann left.")
    for name in ("o.md", "o.jsonl.gz", "o.csv"):
        cli("summarize", tmp_path / "a.txt", *QUICK, "-o", tmp_path / name, "--html", tmp_path / "page.html")
    assert (tmp_path / "o.md").read_text() == "Ann left.\n\n"
    assert json.loads(gzip.decompress((tmp_path / "o.jsonl.gz").read_bytes()))["summary"] == "Ann left."
    assert (tmp_path / "o.csv").read_text() == f"file,summary,error\n{tmp_path / 'a.txt'},Ann left.,\n"
    assert "Ann" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_checked_table_gets_verdicts(cli):
    rows = d.table([["Text", "Summary"], [ONE, "Ann Lee sold the barn."], [ONE, "Ann Lee sold 5 barns."]])
    result = cli("check", "-", "--input-format", "csv", "--format", "csv", "--fail", stdin=rows)
    found = list(csv.DictReader(io.StringIO(result.out)))
    assert result.status == 3
    assert [(row["faithful"], bool(row["problems"])) for row in found] == [("True", False), ("False", True)]


def test_files_are_combined_into_one_summary_with_their_conflicts(cli, tmp_path):
    (tmp_path / "a.txt").write_text("The fire destroyed 40 homes in Averby on Monday.")
    (tmp_path / "b.md").write_text("The fire destroyed **55** homes in Averby on Monday.")
    result = cli("summarize", tmp_path, "--combine", *QUICK)
    assert result.status == 0 and "==>" not in result.out
    assert all(part in result.out for part in ("40", "55", "a.txt", "b.md"))


def test_rows_that_hold_documents_are_combined_one_by_one(cli):
    rows = json_lines([{"id": "a", "documents": [ONE, TWO]}, {"id": "b", "text": ONE, "documents": [TWO, ONE, TWO]}])
    records = parse_lines(cli("summarize", "-", "--combine", *QUICK, stdin=rows).out)
    assert [(record["id"], len(record["documents"])) for record in records] == [("a", 2), ("b", 3)]
