import pytest

from esr.text.draft import drafts

SHOP = "The shop sells apples, pears and plums."
MAYOR = "Ann Lee, the mayor of Bath, resigned on Monday."


@pytest.mark.parametrize(
    ("text", "wanted", "expected"),
    [
        (SHOP, ["; apples)", "; plums)"], "The shop sells apples and plums."),
        (SHOP, ["; pears)"], "The shop sells pears."),
        (MAYOR, ["resigned"], "Ann Lee resigned on Monday."),
        (MAYOR, ["resigned", "mayor"], MAYOR),
        (MAYOR, ["mayor"], "Ann Lee is the mayor of Bath."),
        ("The plant, which opened in 1990, employs 200 people.", ["opened"], "The plant opened in 1990."),
        ("If it rains, the match will be cancelled.", ["cancelled"], "If it rains, the match will be cancelled."),
        ("The minister denied that she took the money.", ["; took"], "The minister denied that she took the money."),
        ("Acme said it will hire 50 engineers.", ["; will hire"], "Acme will hire 50 engineers."),
        (
            "The firm bribed a judge, a rival claimed on Monday.",
            ["; bribed"],
            "The firm bribed a judge, a rival claimed.",
        ),
        ("Two cars collided, police said.", ["; collided"], "Two cars collided."),
        ("Earlier reports stated that a pilot died.", ["; died"], "Earlier reports stated a pilot died."),
        ("Conflicting reports stated that a pilot died.", ["; died"], "Conflicting reports stated a pilot died."),
        ("Nor did the mayor sign the order.", ["sign"], "Nor did the mayor sign the order."),
        ("Little did the mayor know the risk.", ["know"], "Little did the mayor know the risk."),
        ("At that rate, the fund will fail.", ["[condition: At"], "At that rate, the fund will fail."),
        ("In particular, we propose a filter.", ["propose"], "We propose a filter."),
        ('"By noon, we had lost the boat," said Lee.', ["; the boat)"], '"We had lost the boat," said Lee.'),
        ("Lee said: 'We lost the boat. It sank.'", ["; the boat)"], "Lee said: 'We lost the boat'."),
        ("Police had said the road was closed.", ["; was closed"], "Police had said the road was closed."),
        ("Selma, Alabama (CNN)Ann Lee won the race.", ["won"], "Ann Lee won the race."),
        ("Ann Lee opened a shop. She hired a baker.", ["hired"], "Ann Lee hired a baker."),
        ("Ann: Are you free?\nLeo: I have a wedding.", ["wedding"], "Leo has a wedding."),
        ("The firm is un-\nable to pay.", ["pay"], "The firm is unable to pay."),
        ("Carrots cure colds. This is a myth.", ["; cure"], "Carrots cure colds; this is a myth."),
        ("Ann Lee opened a shop. Lee hired a baker.", ["hired"], "Ann Lee hired a baker."),
        ("Ann Lee met Bo Lee. Lee hired a baker.", ["hired"], "Lee hired a baker."),
        ("Rain fell. The shop also sells tea.", ["sells"], "The shop sells tea."),
        ("Ann Lee (pictured) won the race.", ["won"], "Ann Lee won the race."),
        ("The ban protects 454 'parcels' of land.", ["of land"], "The ban protects 454 'parcels' of land."),
        ("'I know he is alive,' his mother says.", ["; know"], "'I know he is alive,' his mother says."),
        (
            "The head has taught in Leeds for 18 years and has been at the school since 2010.",
            ["taught for", "since 2010"],
            "The head has taught for 18 years and has been at the school since 2010.",
        ),
        ("Ann: Hi.\nLeo: I lost my gloves <file_gif>", ["gloves"], "Leo: I lost my gloves."),
        ("Ann: Hi.\nLeo: I will come for you.", ["come"], "Leo: I will come for you."),
    ],
)
def test_facts_become_a_sentence(pipeline, text, wanted, expected):
    record = pipeline().extract(text)
    chosen = [next(fact for fact in record.facts if piece in str(fact)) for piece in wanted]
    assert [draft.text for draft in drafts(record, chosen)] == [expected]


def test_an_edited_fact_is_stated_as_edited(pipeline):
    record = pipeline().extract("Ann Lee sold the barn.")
    record.facts[0].object.text = "her barn"
    assert drafts(record, record.facts[:1])[0].text == "Ann Lee sold her barn."
