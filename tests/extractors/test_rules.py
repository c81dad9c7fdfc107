"""Each construction, on the shipped parser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_spans_hold_words

CLAUSE = {
    "The bridge was designed by Ada Marsh.": ["(The bridge; was designed by; Ada Marsh)"],
    "Ann Lee is a nurse.": ["(Ann Lee; is; a nurse)"],
    "Acme plans to close the plant.": ["(Acme; plans to close; the plant)"],
    "Quay Ltd failed to deliver the pumps.": ["(Quay Ltd; failed to deliver; the pumps)"],
    "Tom Hale is accused of stealing a car.": ["(Tom Hale; is accused; of stealing a car)"],
    "The plant, which opened in 1990, employs 200 people.": [
        "(The plant; opened in; 1990)",
        "(The plant; employs; 200 people)",
    ],
    "A man carrying a bag left.": ["(A man; was carrying; a bag)", "(A man carrying a bag; left; )"],
    "Acme will close the mill and fire the staff.": ["(Acme; will close; the mill)", "(Acme; will fire; the staff)"],
    "Acme will sell the unit or close it.": ["(Acme; will sell; the unit or close it)"],
    "Traders buy and sell shares.": ["(Traders; buy and sell; shares)"],
    "If it rains, the match will be cancelled.": ["(the match; will be cancelled; ) [condition: If it rains]"],
    "Had the alarm worked, the staff would have escaped.": [
        "(the staff; would have escaped; ) [condition: Had the alarm worked]"
    ],
    "According to a rival, the firm bribed two officials.": [
        "(the firm; bribed; two officials) [attribution: According to a rival]"
    ],
    "Police are investigating whether the driver was drunk.": [
        "(Police; are investigating; whether the driver was drunk)"
    ],
    "Rumours that the bank has failed spread quickly.": ["(Rumours that the bank has failed; spread; quickly)"],
    "He died before he finished the book.": ["(He; died; before he finished the book)"],
    "Anyone who cheats will lose.": ["(Anyone who cheats; will lose; )"],
    "Did the board approve the merger?": ["(; Did the board approve the merger?; )"],
    "Do not mix the two liquids.": ["(; Do not mix; the two liquids)"],
    "A bad year for farmers.": ["(; A bad year for farmers.; )"],
    "- Stop the pump\n- Close the valve": ["(; Stop; the pump)", "(; Close; the valve)"],
    "THE SELLER WILL NOT REPAIR THE PUMP.": ["(THE SELLER; WILL NOT REPAIR; THE PUMP)"],
    "the council did not approve the hotel": ["(the council; did not approve; the hotel)"],
}
QUALIFIED = {
    "Nobody believes that the plan will work.": "(the plan; will work; ) [stance: Nobody believes that]",
    "It is not true that the dam has cracked.": "(the dam; has cracked; ) [stance: It is not true that]",
    "Acme denied that the pumps leak.": "(the pumps; leak; ) [stance: Acme denied that]",
    '"We will win. The rest are weak," the coach said.': "(We; will win; ) [attribution: the coach said]",
    "Ann: Who pays?\nLeo: I will pay the bill.": "(Leo; will pay; the bill) [speaker: Leo]",
    "The word is that Bo is leaving.": "(Bo; is leaving; ) [stance: The word is that]",
    "Staff will end the strike, should the port agree.": "(Staff; will end; the strike) [condition: should the port agree]",
    "The father said he was a trainee pilot, ill relatives needed costly treatment and he was stuck in a jail.": (
        "(ill relatives; needed; costly treatment) [attribution: The father said]"
    ),
    "The ward will close. That is false.": "(The ward; will close; ) [comment: That is false.]",
    "Here is a common myth. Bats are blind.": "(Bats; are; blind) [comment: Here is a common myth.]",
}
SHORT = {
    "Transport minister Ann Lee resigned on Monday.": ["(Ann Lee; resigned on; Monday)"],
    "Ann Lee is the mayor of Bath.": ["(Ann Lee; is the mayor of; Bath)"],
    "The bridge was designed by Ada Marsh in 1931.": [
        "(The bridge; was designed by; Ada Marsh)",
        "(The bridge; was designed in; 1931)",
    ],
    "The former senator sold fake watches.": ["(The former senator; sold; fake watches)"],
    "The fine could reach up to $5 million.": ["(The fine; could reach; up to $5 million)"],
    "Only members with a ticket may enter.": ["(Only members; may enter; ) [restriction: with a ticket]"],
    "No student from Leeds passed the exam.": ["(No student; passed; the exam) [restriction: from Leeds]"],
    "She is the first woman to lead the court.": ["(She; is; the first woman) [restriction: to lead the court]"],
    "Bo did not pay the rent in May.": ["(Bo; did not pay; the rent) [restriction: in May]"],
}
CONJUNCT = {
    "Ann Lee, the mayor of Bath, resigned.": ["(Ann Lee; is; the mayor of Bath)"],
    "Transport minister Ann Lee resigned.": ["(Ann Lee; is; Transport minister)"],
    "Acme's factory burned down.": ["(Acme; has; factory)"],
    "The shop sells apples, pears and plums.": [
        f"(The shop; sells; {fruit})" for fruit in ("apples", "pears", "plums")
    ],
    "Ann and Bob won gold and silver respectively.": ["(Ann; won; gold)", "(Bob; won; silver)"],
    "Sales of vans and trucks rose 3 percent and fell 9 percent respectively.": [
        "(Sales of vans; rose; 3 percent)",
        "(Sales of trucks; fell; 9 percent)",
    ],
    "The road runs between Leeds and York.": [],
    "Acme and Bolt merged in May.": [],
    "Ann and Bob raised $500.": [],
    "The shop sells apples or pears.": [],
}


@pytest.mark.parametrize(
    ("extractor", "text", "expected"),
    [
        (name, *case)
        for name, cases in (("clause", CLAUSE), ("short", SHORT), ("conjunct", CONJUNCT))
        for case in cases.items()
    ],
)
def test_construction(facts, extractor, text, expected):
    found = [fact for fact in facts(text, extractor) if extractor == "clause" or fact != f"(; {text}; )"]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize(("text", "expected"), QUALIFIED.items())
def test_a_framed_clause_is_never_bare(facts, text, expected):
    found = facts(text)
    assert expected in found
    assert expected.partition(" [")[0] not in found


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Ann Lee opened the shop. She hired a baker.", "Ann Lee"),
        ("Acme Corp lost a contract. The company hired a lawyer.", "Acme Corp"),
        ("Acme said it hired a lawyer.", "Acme"),
        ("Ann Lee met Sue Park. She hired a baker.", "She"),
        ("Mr Hale opened the shop. She hired a baker.", "She"),
        ("Acme sued Bolt. The company hired a lawyer.", "The company"),
    ],
)
def test_a_pronoun_is_resolved_only_when_that_is_safe(pipeline, text, subject):
    part = next(fact for fact in pipeline().extract(text).facts if fact.relation.text == "hired").subject
    assert part.text == text[slice(*part.spans[0])] == subject
    assert (part.mention is None) == (subject in ("She", "The company"))
    assert part.mention is None or text[slice(*part.mention)] in ("She", "The company", "it")


WORDS = "Ann Lee said that he it the not and , . \" ' ( ) who if sold barn of is 5 respectively \n : - ?"


@given(
    st.one_of(st.text(min_size=1), st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=40).map(" ".join))
)
def test_any_text_gives_valid_facts(pipeline, text):
    (record,) = pipeline().run([text], "extract")
    if text.strip() and "\0" not in text:
        assert record.error is None
        assert_spans_hold_words(record)
    else:
        assert "blank" in record.error or "binary" in record.error


@pytest.mark.parametrize(
    "text",
    [
        "The shop sells " + ", ".join(f"item{n}" for n in range(199)) + " and nails.",
        "Ann said that " + "the dog that chased the cat barked and " * 125 + "left.",
    ],
    ids=["200 conjuncts", "1,000 words"],
)
def test_a_huge_sentence_gives_a_bounded_number_of_facts(pipeline, text):
    record = pipeline().extract(text)
    assert len(record.sentences) == 1
    assert 0 < len(record.facts) <= 400


def test_a_quoted_title_is_nobodys_statement(pipeline):
    record = pipeline().extract('Police said they want help. Lee, the star of the series "The Jinx," was charged.')
    later = [fact for fact in record.facts if fact.sentence == 1]
    assert any("Jinx" in fact.object.text for fact in later) and not any(fact.qualifiers for fact in later)
