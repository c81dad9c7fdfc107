"""The renderer, the offline report and the notebook view."""

import io
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import json_lines

from esr.reading import failed
from esr.record import Candidate, Conflict, Evidence, Fact, Figure, Part, Problem, Record, Source
from esr.web.evidence import render, status
from esr.web.report import write_report

MARKUP = "</script></style><img src=x id=planted>\"'&amp;{{7*7}}"


class Parsed(HTMLParser):
    """The tags of some HTML, its source pane's text, and that text's marked stretches."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.open, self.source, self.marked = [], [], "", ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.open.append("pane" if ("class", "esr-text") in attributes else tag)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        if "pane" in self.open and not {"sup", "ul"} & {*self.open}:
            self.source += data
            self.marked += data if "mark" in self.open else ""


def one_fact(text, span, words="x"):
    record = Record.new(text, words)
    part = Part(words, [span])
    record.sentences = [(0, len(text))]
    record.facts = [Fact(id=0, sentence=0, subject=part, relation=part, object=part, confidence=1, selected=True)]
    record.adopt(Candidate(words, [Evidence((0, len(words)), [0], None)]))
    return record


def report(*records):
    write_report(records, file := io.StringIO())
    return file.getvalue()


@pytest.fixture(scope="module")
def summary(pipeline, article):
    return pipeline().summarize(article)


@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("<&\n👩‍🔬é"), min_size=1),
    st.booleans(),
    st.data(),
)
def test_any_source_is_shown_whole_with_exactly_its_span_marked(text, editable, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    parsed = Parsed(render(one_fact(text, (start, end)), editable))
    assert (parsed.source, parsed.marked) == (text, text[start:end])


@pytest.mark.parametrize("editable", [False, True])
def test_an_article_is_shown_whole(summary, article, editable):
    assert Parsed(render(summary, editable)).source == article


def test_markup_in_any_field_stays_text():
    record = one_fact(MARKUP, (0, 12), MARKUP)
    record.evidence[0].fallback, record.evidence[0].documents = MARKUP, [MARKUP]
    record.problems = [Problem(MARKUP, (0, 4), MARKUP)]
    record.candidates = [Candidate(MARKUP * n, None, None, record.problems, {MARKUP: 1.0}, 1.0) for n in (1, 2)]
    record.documents = [Source(MARKUP, (0, len(MARKUP)))]
    record.conflicts = [Conflict([Figure(MARKUP, (0, 3), 0, MARKUP)])]
    pages = report(record, failed(MARKUP, MARKUP, {})), record._repr_html_(), render(record, editable=True)
    assert [(tags.count("script"), tags.count("img")) for tags in (Parsed(p).tags for p in pages)] == [
        (1, 0),
        (0, 0),
        (0, 0),
    ]
    assert all("The documents disagree" in page and "Fallback" in page for page in pages)


def test_every_loser_has_its_reason_and_its_features(summary):
    html = render(summary)
    assert html.count("✓ Chosen") == 1
    assert html.count("✕ Rejected") == sum(bool(candidate.problems) for candidate in summary.candidates)
    assert html.count("✕ Rejected") + html.count(">Lost<") == len(summary.candidates) - 1
    assert html.count("<meter") == sum(len(candidate.features) for candidate in summary.candidates)


def test_the_status_claims_no_check_that_did_not_run(pipeline):
    text = "Ann Lee sold the barn."
    cheap = {"selector": "lead", "rewriter": "concat"}
    assert status(pipeline(**cheap).summarize(text)).label == "Passed the check"
    assert status(pipeline(**cheap, check="off").summarize(text)).label == "Not checked"
    assert status(pipeline(**cheap).rewrite(text)).label == "Not checked"
    assert status(pipeline().extract(text)).label == "No summary"
    assert status(pipeline().check(text, "Tom Hale sold the barn.")).tone == "bad"


def test_the_report_streams():
    file = io.StringIO()

    def records():
        yield one_fact("The first text.", (0, 3))
        assert "first text" in file.getvalue()

    write_report(records(), file)
    assert "Records: 1." in file.getvalue()


def test_the_report_needs_no_server_library():
    code = "import sys, esr.web.report; assert not {'fastapi', 'starlette', 'uvicorn'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_report_works_offline(page, cli, tmp_path):
    rows = [
        {"id": MARKUP, "text": "Ann Lee sold the barn.", "summary": "Ann Lee sold the barn."},
        {"id": "wrong", "text": "Bo has 3 dogs.", "summary": "Bo has 4 dogs."},
        {"id": "none"},
    ]
    assert cli("check", "-", "--html", tmp_path / "page.html", stdin=json_lines(rows)).status == 1
    page.context.set_offline(True)
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator("h2").all_text_contents() == [MARKUP, "wrong", "none"]
    assert page.locator("#planted").count() == 0
    page.locator(".esr-sentence").first.hover()
    assert page.locator(".esr-lit").all_text_contents() == ["Ann Lee sold the barn"]
    assert page.locator("u").all_text_contents() == ["4"]
    page.get_by_label("Only those").check()
    assert page.locator("h2:visible").all_text_contents() == ["wrong", "none"]


def test_a_notebook_shows_the_evidence_without_scripts(page, pipeline):
    html = pipeline(selector="lead", rewriter="concat").summarize("Ann Lee sold the barn.")._repr_html_()
    assert "script" not in Parsed(html).tags
    page.set_content(html)
    assert "Ann Lee sold the barn[1]." in page.locator(".esr-text").inner_text()
    mark = page.locator("mark")
    before = mark.evaluate("mark => getComputedStyle(mark).boxShadow")
    page.locator(".esr-sentence").hover()
    assert mark.evaluate("mark => getComputedStyle(mark).boxShadow") != before
