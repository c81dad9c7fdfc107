import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from esr.text.polish import finish, mend
from esr.text.rouge import Profile
from esr.text.segment import bodies, speakers, split_sentences, split_tokens
from esr.text.terms import has_phrase, numbers


def pieces(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee paid $4.5 million to Acme Inc. on Jan. 5.", "She left at 5 p.m. Friday."],
        ['"It is bad.', 'Very bad," he said.', '"Why?" she asked.'],
        ["😀 One é.", "Two."],
        ["Rest for approx. six weeks after the op.", "Then walk."],
        ["Fans called it 'a disgrace'", "The club has apologised."],
        ["It shut in May.", "Rain fell on me.", "Bo didn't.", "Fees were £5m.", "Nobody paid."],
        ["It failed (again.", "Nobody knows why."],
        ["It rose (see Eq. 3) in May.", "We ask: 1) Who pays?", "2) Who gains?", "We answer both.", "It is short."],
        ["We ask: (1) Who pays?", "(2) Who gains?", "We answer both.", "It is short."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert pieces(text, split_sentences(text)) == sentences


def test_lines_break_sentences_only_where_they_are_not_wrapped():
    text = "Plan\r\n- Stop the pump\r\n- Close the valve\r\n\r\nThe engineers will come back to the site on the first\r\nMonday of June."
    found = pieces(text, bodies(text, split_sentences(text)))
    assert found[:3] == ["Plan", "Stop the pump", "Close the valve"]
    assert len(found) == 4


def test_speakers_need_a_dialogue():
    chat = "Ann: Hello. Are you in?\nBo: Yes."
    assert pieces(chat, speakers(chat, split_sentences(chat))) == ["Ann", "Ann", "Bo"]
    chat = "Ann:8 at mine?\nBo: Yes.\nAt 10:30 I leave."
    assert pieces(chat, speakers(chat, split_sentences(chat))) == ["Ann", "Bo", "Bo"]
    assert speakers("Warning: it is hot.", [(0, 19)]) == [None]


def test_tokens():
    text = "AT&T's boss can't pay $4.50 to a.b@c.org."
    expected = ["AT&T", "'s", "boss", "ca", "n't", "pay", "$", "4.50", "to", "a.b@c.org", "."]
    assert pieces(text, split_tokens(text, (0, len(text)))) == expected


@given(st.text())
def test_sentences_and_tokens_lose_no_character(text):
    sentences = split_sentences(text)
    tokens = [span for sentence in sentences for span in split_tokens(text, sentence)]
    for spans in (sentences, tokens):
        assert all(start < end for start, end in spans)
        assert "".join("".join(pieces(text, spans)).split()) == "".join(text.split())


def test_numbers_by_value():
    assert [n.value for n in numbers("five million, 5 mln, $5,000,000, 5m and twenty-one")] == [5e6] * 4 + [21]


def test_phrases_match_whole_words():
    assert has_phrase("The Repairs began", "repair")
    assert not has_phrase("a category", "cat")


def test_finish():
    assert finish('the plan "works ,', "prose") == "The plan works."
    assert finish("iPhone sales fell in the U.S.", "headline") == "iPhone sales fell in the U.S."
    assert mend("A Idaho man ran an survey", "A young Idaho man ran an online survey") == "An Idaho man ran a survey"
    assert finish("would you like tea", "prose") == "Would you like tea?"
    assert mend("A money - making plan", "a new money-making plan") == "A money-making plan"
    assert finish("he said 'the twins' mother left' and 'so", "prose") == "He said 'the twins' mother left' and so."


def test_rouge_agrees_with_rouge_score(article):
    summary = "The libraries reopened in March, after flooding had destroyed 40,000 books."
    theirs = RougeScorer(["rouge1", "rouge2"], use_stemmer=True).score(article, summary)
    assert Profile(summary).rouge1(Profile(article)).f1 == pytest.approx(theirs["rouge1"].fmeasure)
    assert Profile(summary).rouge2(Profile(article)).f1 == pytest.approx(theirs["rouge2"].fmeasure)
