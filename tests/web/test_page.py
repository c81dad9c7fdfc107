"""The real page, served by `esr serve` with the shipped models, in headless Chromium."""

import json

import pytest
from samples import json_lines, parse_lines

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "</script><img src=x id=planted>"
BARN = "Ann Lee sold the red barn to a neighbour on Monday. Tom Hale painted the old mill in June. The town slept."


@pytest.fixture(scope="module")
def folder(tmp_path_factory, pipeline):
    folder = tmp_path_factory.mktemp("review")
    sound = pipeline(selector="lead", rewriter="concat").summarize({"id": 2**62 + 1, "text": BARN})
    wrong = pipeline().check({"id": MARKUP, "text": "Bo has 3 dogs."}, "Bo has 4 dogs.")
    (folder / "out.jsonl").write_text(f"{sound.to_json()}\n{wrong.to_json()}\n")
    return folder


@pytest.fixture(scope="module")
def url(browser, serve, folder):
    with serve("--review", folder / "out.jsonl", "--save", folder / "reviews.jsonl") as (url, _):
        yield url


def enter(page, url, view):
    page.goto(f"{url}#{view}")
    return page.locator(f"[data-view={view}]")


def summarize(page, url, text):
    view = enter(page, url, "summarize")
    view.get_by_label("Text", exact=True).fill(text)
    view.get_by_role("button", name="Summarize").click()
    expect(view.locator(".esr-sentence").first).to_be_visible()
    return view


def summary(view):
    expect(view).to_have_attribute("aria-busy", "false")
    expect(view.get_by_role("alert")).to_be_hidden()
    return " ".join(view.locator(".result .esr-sentence").all_text_contents())


def lit(page):
    return "".join(page.locator(".esr-lit").all_text_contents())


def pin(view, words):
    view.locator("[data-sentence]", has_text=words).click()
    view.locator(".esr-text .esr-fact:visible", has_text=words).first.get_by_role("button", name="Pin").click()


def test_summarize_point_pin_drop_and_restyle(page, url, article):
    view = summarize(page, url, article)
    first = summary(view)
    view.locator(".esr-sentence").first.hover()
    assert "reopen" in lit(page) and "Engineers" not in lit(page)

    pin(view, "Engineers hired")
    assert "Engineers" in summary(view) and "Engineers" not in first
    view.locator(".esr-summary").get_by_role("button", name="Pinned").click()
    assert summary(view) == first

    view.locator(".esr-summary .esr-fact", has_text="reopen").first.get_by_role("button", name="Drop").click()
    assert "reopen" not in summary(view)
    expect(view.locator(".esr-listed")).to_contain_text("reopen")

    view.get_by_label("Most words").fill("15")
    view.get_by_label("Most words").blur()
    assert len(summary(view).split()) <= 15
    view.get_by_label("Style").select_option("headline")
    assert not summary(view).endswith(".") and "reopen" not in summary(view)

    view.get_by_text("Candidates", exact=True).click()
    expect(view.locator("meter").first).to_be_visible()
    with page.expect_download() as download:
        view.get_by_role("button", name="Download").click()
    assert json.loads(download.value.path().read_text())["summary"] == summary(view)


def test_a_refused_change_is_explained_and_loses_nothing(page, url):
    view = summarize(page, url, BARN)
    before = summary(view)
    view.get_by_label("Most words").fill("1")
    view.get_by_label("Most words").blur()
    expect(view.get_by_role("alert")).to_contain_text("No fact fits")
    assert " ".join(view.locator(".esr-sentence").all_text_contents()) == before
    expect(view.get_by_label("Most words")).to_have_value("")


def test_highlights_are_right_after_emoji_and_combining_marks(page, url):
    view = enter(page, url, "check")
    view.locator("[name=text]").fill("The 👩‍🔬 team cheered 🎉🎉 at the cafe\u0301. Zoe\u0308 Lee sold 3 boats.")
    view.locator("[name=summary]").fill("The 👩‍🔬 team cheered 🎉🎉 at the cafe\u0301. Zoe\u0308 Lee sold 4 boats.")
    view.get_by_role("button", name="Check").click()
    view.locator(".esr-sentence").last.hover()
    assert lit(page) == "Zoe\u0308 Lee sold 3 boats"
    assert view.locator("u").all_text_contents() == ["4"]
    expect(view.locator(".esr-note")).to_contain_text("Number")


def test_it_works_by_keyboard_on_a_phone_in_the_dark(page, url):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    view = enter(page, url, "summarize")
    view.get_by_label("Text", exact=True).fill(BARN)
    page.keyboard.press("Control+Enter")
    assert "slept" not in summary(view)

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"The keyboard does not reach {selector}.")

    tab_to(".esr-sentence")
    expect(page.locator(".esr-lit").first).to_be_in_viewport()
    tab_to("[data-sentence]:has-text('slept')")
    page.keyboard.press("Enter")
    tab_to("[data-action=pin]")
    page.keyboard.press("Space")
    assert "slept" in summary(view)
    expect(page.locator(":focus")).to_have_text("Pinned")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 20, 24)"


def test_files_are_opened_or_dropped_and_their_markup_stays_text(page, url):
    view = enter(page, url, "summarize")
    rows = [{"id": MARKUP, "text": f"Ann Lee wrote {MARKUP} on the wall."}, {"id": "b", "text": "Bo has 3 dogs."}]
    view.locator("[type=file]").set_input_files(
        {"name": "a.jsonl", "mimeType": "", "buffer": json_lines(rows).encode()}
    )
    expect(view.locator(".esr-text")).to_contain_text("Ann Lee wrote </script><img")
    assert view.get_by_label("Document").locator("option").all_text_contents() == [MARKUP, "b"]
    assert page.locator("#planted").count() == 0
    view.get_by_label("Document").select_option("b")
    expect(view.locator(".esr-sentence")).to_contain_text("dogs")

    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, [f"{MARKUP}.txt", "Sue Park bought a small boat."])
    expect(view.locator(".esr-sentence")).to_contain_text("boat")
    expect(view.get_by_label("Document")).to_have_text(f"{MARKUP}.txt")
    page.evaluate(drop, [f"{MARKUP}.pdf", "not a PDF"])
    expect(view.get_by_role("alert")).to_contain_text(MARKUP)
    assert page.locator("#planted").count() == 0


def test_a_review_is_steered_edited_and_saved(page, url, folder):
    page.goto(url)
    view = page.locator("[data-view=review]")
    wording, entries = view.get_by_label("Summary to save"), view.locator(".queue li button")
    expect(entries.locator("b")).to_have_text([MARKUP, str(2**62 + 1)])
    wording.fill("Bo has three dogs.")
    entries.last.click()
    expect(entries.first).to_contain_text("Not saved")
    entries.first.click()
    expect(wording).to_have_value("Bo has three dogs.")
    view.get_by_role("button", name="Check this wording").click()
    expect(view.locator(".verdict")).to_contain_text("Supported")
    view.get_by_role("button", name="Save and go on").dblclick(delay=200)
    expect(entries.last).to_have_attribute("aria-current", "true")

    pin(view, "slept")
    view.get_by_label("Most words").fill("20")
    view.get_by_label("Most words").press("Enter")
    expect(view.locator(".progress")).to_contain_text("1 of 2 saved")
    assert "slept" in summary(view)
    view.get_by_role("button", name="Save and go on").click()
    expect(view.locator(".progress")).to_contain_text("2 of 2 saved")
    edited, accepted = parse_lines((folder / "reviews.jsonl").read_text())
    assert (edited["id"], edited["meta"]["reference"]) == (MARKUP, "Bo has three dogs.")
    assert (accepted["id"], accepted["meta"]["reference"]) == (2**62 + 1, summary(view))
    assert [fact["relation"]["text"] for fact in accepted["facts"] if fact.get("pin")] == ["slept"]
    assert accepted["settings"]["words"] == 20
    page.reload()
    expect(wording).to_have_value("Bo has three dogs.")
    assert page.locator("#planted").count() == 0


def test_the_page_asks_for_the_token(page, serve):
    with serve("--selector", "lead", "--rewriter", "concat", ESR_TOKEN="a-secret-of-some-length") as (url, _):
        page.goto(url)
        page.get_by_label("token").fill("a-secret-of-some-length")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Try an example").click()
        expect(page.locator(".esr-sentence").first).to_contain_text("ferry")
