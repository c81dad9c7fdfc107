import gzip
import os
import socket
import subprocess
import sys

import pytest
from samples import json_lines, pairs, parse_lines

QUICK = ("--selector", "lead", "--rewriter", "concat")


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env={**os.environ, **environment}
    )


@pytest.mark.parametrize(
    "flags", [(), ("--style", "headline", "--preset", "paper"), ("--words", "25", "--focus", "volunteers")]
)
def test_piped_stages_equal_summarize(cli, article, flags):
    piped = cli("extract", "-", *flags, stdin=article).out
    for stage in ("select", "rewrite", "rerank"):
        piped = cli(stage, "-", stdin=piped).out
    assert piped == cli("summarize", "-", "--format", "jsonl", *flags, stdin=article).out
    assert parse_lines(piped)[0]["summary"]


def test_text_in_gives_text_and_records_give_records(cli, tmp_path):
    (tmp_path / "a.txt").write_text("\ufeffAnn sold the barn.\r\n", encoding="utf-8")
    assert cli("summarize", tmp_path / "a.txt", *QUICK).out == "Ann sold the barn.\n"
    rows = [{"body": "Ann sold the barn.", "id": 7, "summary": "Sold.", "desk": "farms"}]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(json_lines(rows).encode()))
    assert cli("summarize", tmp_path / "a.jsonl.gz", "--text-field", "body", *QUICK, "-o", tmp_path / "out").status == 0
    (record,) = parse_lines((tmp_path / "out").read_text())
    assert (record["format"], record["id"], record["summary"]) == (1, 7, "Ann sold the barn.")
    assert record["meta"] == {"summary": "Sold.", "desk": "farms"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\t\n", "blank"),
        (b"\x89PNG\r\n\x1a\n\0", "binary"),
        (b"a\0b", "binary"),
        (None, "no such file"),
    ],
)
def test_unreadable_input_gets_one_line(cli, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "in.txt").write_bytes(content)
    result = cli("summarize", tmp_path / "in.txt")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err and "in.txt" in result.err


def test_bad_records_do_not_lose_good_ones(cli):
    lines = '{"text": "Ann left."}\n\n{"text": oops}\n{"id": "x", "text": 5}\n{"text": ""}\n[1]\n{"text": "Bo came."}\n'
    result = cli("summarize", "-", *QUICK, stdin=lines)
    records = parse_lines(result.out)
    assert result.status == 1
    assert [record.get("summary") for record in records] == ["Ann left.", None, None, None, None, "Bo came."]
    assert "line 3" in records[1]["error"] and records[1]["meta"] == {"line": '{"text": oops}'}
    assert (records[2]["id"], records[2]["meta"]["text"]) == ("x", 5)
    assert result.err.count("\n") == 4
    assert parse_lines(cli("rerank", "-", stdin=result.out).out)[1] == records[1]


@pytest.mark.parametrize(("change", "cause"), [({"format": 2}, "Upgrade"), ({"text": "Ann"}, "not inside the text")])
def test_a_record_that_cannot_be_trusted_is_refused(cli, change, cause):
    (record,) = parse_lines(cli("extract", "-", stdin="Ann sold the barn.").out)
    result = cli("select", "-", stdin=json_lines([record | change]))
    assert result.status == 1 and cause in result.err


def test_the_input_is_never_overwritten_and_a_failure_keeps_old_output(cli, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(text := json_lines(pairs()))
    assert cli("extract", path, "-o", path).status == 2
    assert cli("extract", "-", "-o", path, stdin="").status == 2
    assert path.read_text() == text
    assert [file.name for file in tmp_path.iterdir()] == ["a.jsonl"]


def test_an_unknown_stage_lists_the_known_ones(cli):
    result = cli("summarize", "-", "--selector", "nope", stdin="Ann left.")
    assert result.status == 2 and "lead, oracle, pair, span" in result.err


def test_tables_keep_text_as_text(cli):
    rows = cli("extract", "-", "--format", "tsv", "--stats", stdin="=SUM(A1)\x1b[2J")
    assert rows.out.splitlines()[0].split("\t")[2:5] == ["subject", "relation", "object"]
    assert "\t'=SUM" in rows.out and "\x1b" not in rows.out
    assert "redundancy" in rows.err
    assert "[bold]" in cli("extract", "-", "--format", "table", stdin="Ann typed the [bold] tag.").out


def test_explain_shows_facts_source_words_and_losers(cli, article):
    out = cli("summarize", "-", "--explain", stdin=article).out
    assert "fact " in out and "source: “" in out and "Other candidates" in out


def test_help_loads_no_model_library():
    done = python(
        "import sys; from esr.cli.main import app; app(['--help'], standalone_mode=False);"
        "print({'torch', 'transformers', 'ctranslate2', 'numpy', 'tokenizers'} & set(sys.modules))"
    )
    assert done.stdout.endswith("set()\n")


def test_a_later_run_needs_neither_the_hub_nor_torch(pipeline):
    text = "Acme Corp bought a rival for $5 million on Monday."
    expected = pipeline(style="headline").summarize(text).summary
    done = python(
        f"import sys, esr; print(esr.summarize({text!r}, style='headline').summary, {{'torch', 'huggingface_hub'}} & set(sys.modules))"
    )
    assert done.stdout == f"{expected} set()\n"


def test_an_unreachable_hub_gets_one_line(tmp_path):
    (tmp_path / "a.txt").write_text("Ann left.")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = python(
            f"import sys; from esr.cli.main import main; sys.argv = ['esr', 'summarize', {str(tmp_path / 'a.txt')!r}]; main()",
            HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}",
            HF_HUB_CACHE=str(tmp_path / "hub"),
            ESR_CACHE=str(tmp_path / "cache"),
        )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Cannot download" in done.stderr
