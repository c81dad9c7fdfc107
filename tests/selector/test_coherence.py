import pytest

from esr.text.boilerplate import content_of
from esr.text.draft import drafts
from esr_selector.coherence import Coherence

OPENING = (
    "Acme opened a new plant for the making of gearboxes on the edge of Leeds after two years of building work. "
    "Mayor Shaun Wright cut the ribbon in front of a small crowd of workers, neighbours and local reporters. "
    "Rain fell all day on the marquee that had been put up in the car park. "
    "Trains to the city ran late for most of the afternoon and well into the evening. "
)


def faults(record, facts):
    return Coherence(record, content_of(record)).faults(drafts(record, facts))


@pytest.mark.parametrize(
    ("sentence", "piece", "faulty"),
    [
        ("Staff dragged the boy to the shore.", "(Staff; dragged; the boy)", True),
        ("Staff dragged the boy to the shore.", "the boy to the shore)", False),
        ("Prices range from $5 in May to $9.", "from; $5)", True),
        ("Staff found a boy in the lake.", "(Staff; found; a boy)", False),
        ("Workers sprayed the walls that attract wasps.", "; attract; wasps", True),
        ("Bo Ek, who leads the union, resigned.", "; leads; the union", False),
        ("A courier brought them a copy.", "a copy)", True),
        ("Voters said that they want a copy.", "(Voters; said;", False),
        ("Critics reject this strategy.", "this strategy", True),
        ("Critics will meet this week.", "this week", False),
        ("The 23-year-old denies the charge.", "denies", True),
        ("Mr Wright denies any delay.", "denies", True),
        ("Wright resigned.", "resigned", False),
        ("Wright left, and a judge ruled that Wright lied.", "; ruled;", True),
        ("Prices rose as we moved away from coal.", "(we; moved", True),
        ("A boy was rushed to hospital but died.", "to; hospital)", True),
        ("A boy was rushed to hospital and recovered.", "to; hospital)", False),
        ("Rebels found a safer source of income: gold.", "income)", True),
        ("Bo Ek and his wife take part in the race.", "(Bo Ek; take", True),
        ("The best time to sell is in May, when most owners sell.", "(most owners; sell", True),
        ("Bo Ek, 44, a nurse from Leeds, won the race.", "; won; the race", False),
        ("Staff thanked a nurse, who had saved a boy.", "(a nurse; had saved", True),
        ("While Bo Ek was sleeping, thieves took a van.", "(Bo Ek; was sleeping", True),
        ("Bo Ek has signed for York on a one-year, prove yourself deal.", "a one-year)", True),
        ("Inspectors will visit the plant.", "the plant)", True),
        ("Inspectors will visit the plant in York.", "the plant in York)", False),
        ("Figure 3 shows overall trends.", "shows", True),
        ("Figure 3 shows that prices rose.", "(Figure 3; shows", False),
        ("Two days later, a boat will sail to York.", "later", True),
        ("Students focus on learning in small groups.", "on; learning)", True),
        ("Bo Ek drove to York and won the race.", "; won; the race", False),
    ],
)
def test_a_sentence_on_its_own(pipeline, sentence, piece, faulty):
    record = pipeline().extract(OPENING + sentence)
    fact = next(fact for fact in record.facts if fact.sentence == 4 and piece in str(fact))
    assert bool(faults(record, [fact])) == faulty


def test_initials_need_their_long_form(pipeline):
    record = pipeline().extract("Voters chose the Green Transport League (GTL). Rain fell. GTL wants more trams.")
    first, last = (next(fact for fact in record.facts if word in str(fact)) for word in ("chose", "more trams"))
    assert [faults(record, facts) for facts in ([first, last], [last])] == [0, 1]


def test_a_caption_parts_no_neighbours(pipeline):
    record = pipeline().extract("Acme opened two plants.\n\nPhoto: Bo Ek\n\nThese employ 90 people. Rain fell.")
    first, second = (next(fact for fact in record.facts if word in str(fact)) for word in ("opened", "employ"))
    assert [faults(record, facts) for facts in ([first, second], [second])] == [0, 1]


def test_a_short_reply_needs_its_question(pipeline):
    record = pipeline().extract("Ann: I moved.\nBo: How long did it take?\nAnn: About a month.")
    _, question, reply = record.facts
    assert [faults(record, facts) for facts in ([question, reply], [reply])] == [0, 1]


def test_an_answer_needs_the_turn_before_it(pipeline):
    record = pipeline().extract("Ann: I moved.\nBo: Is there wifi?\nAnn: Yes, the kitchen has a router.")
    _, question, *_, answer = record.facts
    assert [faults(record, facts) for facts in ([question, answer], [answer])] == [0, 1]
