import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esr.text.boilerplate import boilerplate
from esr.text.segment import split_sentences

BODY = "The plant in Dayton will close in May. About 400 people work there. They were told on Monday."


def content(text):
    sentences = split_sentences(text)
    hidden = boilerplate(text, sentences)
    return " ".join(" ".join(text[a:b] for n, (a, b) in enumerate(sentences) if n not in hidden).split())


def wrapped(text, width):
    return "\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in text.split("\n\n"))


@pytest.mark.parametrize(
    "frame",
    [
        "Dayton plant to close\n\n{}",
        "Dayton plant is to close after thirty years of making gearboxes\n{}",
        "# Is this the end?\n\n{}\n\n## Related\n",
        "Will Dayton Lose Its Plant?\nBy Ann Lee, staff writer.\nMarch 3, 2024\n\n{}",
        "Closure\n=======\n{}",
        "2. Outlook\n\n{}",
        "Figure 1. The plant in 1990.\n\n{}",
        "Workers leave the plant. Photo: Ann Lee/Getty Images\n\n{}\n\nCopyright 2024 The Post. All rights reserved.",
        "Scroll down for video . Grim: Workers leave. Ann Lee (left) is one of them . {}",
        "From: Ann Lee <ann@example.com>\nTo: Bo\nSubject: The plant\n\nHi Bo,\n{}\nBest regards,\nAnn Lee\nAcme Inc.",
        "Bo,  {}\nIf you have any questions, please call me.\n--\nAnn\nSent from my phone",
        "{}\n\nOn 3 May, Bo Ek wrote:\n> What will become of the plant? I heard that it\n> was sold.",
        "{}\n\n-----Original Message-----\nFrom: Bo\nSent: Monday\n\nThe plant was sold. Is that so?",
        "{}\n\nThis e-mail is confidential. If you are not the intended recipient, delete it.",
    ],
)
def test_a_frame_is_not_content(frame):
    assert content(frame.format(BODY)) == BODY


@pytest.mark.parametrize(
    "text",
    [
        f"{BODY}\n- Stop the pump\n- Close the valve\n{BODY}",
        f"Bring these:\nSafety boots\nA helmet\n\n{BODY}",
        f"{BODY}\n\n> We had no choice.\n\n{BODY}",
        "Printer broken\nNo toner left\nCall IT",
        "My parcel never reached the intended recipient\nI want to unsubscribe. By Friday, I want a refund.",
        "the plant will close . about 400 people work there . they were told on monday .",
        "Ann: are you in\nBo: yes\nAnn: Thanks, see you at six",
    ],
)
def test_content_stays(text):
    assert content(text) == " ".join(text.split())


def test_a_forwarded_message_is_the_content():
    assert content(f"FYI.\n\n---------- Forwarded message ----------\nFrom: Bo\n\n{BODY}") == f"FYI. {BODY}"


def test_a_turn_that_is_only_an_attachment():
    assert content("Ann: <file_gif>\nBo: I left.\nAnn: hahaha") == "Bo: I left."


@given(
    st.lists(st.sampled_from(["# A", "Thanks,", "> b", "From: C", "--", "D .", "Hi E,", "", "(", BODY]))
    | st.lists(st.text())
)
def test_something_is_always_content(lines):
    sentences = split_sentences(text := "\n".join(lines))
    assert boilerplate(text, sentences) < set(range(len(sentences))) or not sentences


@pytest.mark.parametrize("width", [32, 45, 60, 72, 100])
def test_wrapping_moves_no_sentence_boundary(article, width):
    text = wrapped(article, width)
    expected = [article[a:b] for a, b in split_sentences(article)]
    assert [" ".join(text[a:b].split()) for a, b in split_sentences(text)] == expected


def test_layout_changes_no_summary(pipeline, article):
    first, second, rest = article.split("\n\n", 2)
    variants = [
        f"Library to reopen\nBy Ann Lee\n\n{first}\n\nThe library in June. Photo: Bo Ek\n\n{second}\n\n## Reaction\n\n{rest}",
        f"Subject: News\n\nDear Bo,\n\n{wrapped(article, 60)}\n\nRegards,\nAnn".replace("\n", "\r\n"),
        f"MARLOW CREEK (Reuters) - {article}",
    ]
    plain, *others = (record.summary for record in pipeline().run([article, *variants]))
    assert others == [plain] * len(variants)
