import msgspec
import pytest

from esr import explain
from esr.combine import combine, texts_of
from esr.errors import RecordError
from esr.record import Record


def combined(*texts):
    return combine([Record.new(text, f"{name}.txt") for name, text in zip("abc", texts)])


def test_documents_keep_their_texts_and_get_distinct_names():
    record = combine([Record.new("One.", "a"), Record.new(" ", "b"), Record.new("Two.", "a")])
    assert texts_of(record) == ["One.", "Two."]
    assert [document.name for document in record.documents] == ["a", "a (2)"]
    assert texts_of(combine([record, Record.new("Three.", "c")])) == ["One.", "Two.", "Three."]


def test_a_row_that_lists_documents_keeps_its_id_and_reference():
    record = combine([Record.new("", 7, {"documents": ["One.", "Two."], "summary": "Both."})])
    assert (record.id, record.meta, texts_of(record)) == (7, {"summary": "Both."}, ["One.", "Two."])


def test_nothing_to_combine():
    with pytest.raises(RecordError, match="no text"):
        combine([])


def test_nothing_crosses_an_edge(pipeline):
    texts = ['Ann Lee opened a shop. Her son said "It is', 'She hired a baker, as "planned".']
    record = pipeline().extract(combined(*texts))
    alone = [fact for text in texts for fact in pipeline().extract(text).facts]
    assert list(map(str, record.facts)) == list(map(str, alone))
    for fact in record.facts:
        low, high = record.documents[record.document_of(fact.sentence)].span
        assert all(low <= start < end <= high for part in fact.parts for start, end in part.spans)


def test_a_repeated_fact_is_stated_once_and_names_its_files(pipeline):
    record = pipeline().summarize(
        combined(
            "A fire destroyed the Alder Mill on Monday. Nobody was hurt.",
            "The weather stayed dry all week.",
            "On Monday, a fire destroyed the Alder Mill, police said. The owners plan to rebuild it.",
        )
    )
    assert record.summary.count("destroyed") == 1
    (evidence,) = (e for e in record.evidence if "destroyed" in record.summary[slice(*e.span)])
    assert evidence.documents == ["a.txt", "c.txt"]
    assert "stated in: a.txt, c.txt" in explain.summary(record)
    assert msgspec.json.decode(record.to_json(), type=Record) == record


@pytest.mark.parametrize(
    "other",
    [
        "Borex did not buy the Alder Mill.",
        "Borex may buy the Alder Mill.",
        "The Alder Mill bought Borex.",
        "Borex bought the Birch Mill.",
        "The mayor denied that Borex bought the Alder Mill.",
    ],
)
def test_a_different_statement_is_no_echo(pipeline, other):
    assert not pipeline().extract(combined("Borex bought the Alder Mill.", other)).facts[0].echoes


@pytest.mark.parametrize(
    ("first", "second", "figures"),
    [
        ("The fire killed 12 people.", "At least 15 people died in the fire, police said.", ["12", "15"]),
        (
            "The council approved the $3.2 million repair.",
            "The repair will cost $4.1 million.",
            ["$3.2 million", "$4.1 million"],
        ),
        ("Visits fell by 60 percent last year.", "Visits dropped 45% last year.", ["60 percent", "45%"]),
        ("The plant opened in 1990.", "The plant, which opened in 1992, is for sale.", ["1990", "1992"]),
        ("Acme will cut 400 jobs in Dayton.", "Acme said on Monday that it will cut 450 jobs.", ["400", "450"]),
        ("The repair costs $3 million.", "The repair costs $3.2 million.", []),
        ("The flood destroyed about 40,000 books.", "The flood destroyed 41,300 books.", []),
        ("The fire killed twelve people.", "The fire killed 12 people.", []),
        ("The fire killed 12 people.", "The fire injured 30 people.", []),
        ("Acme employs 400 people in Dayton.", "Acme employs 900 people in Leeds.", []),
        ("Sales rose 5 percent in 2022.", "Sales rose 8 percent in 2023.", []),
        ("Sales rose 5 percent.", "Profits rose 8 percent.", []),
        ("The rate rose by 2 percent.", "The rate rose to 7 percent.", []),
        ("The flood destroyed 40,000 books.", "Residents donated 12,000 books.", []),
    ],
)
def test_conflicts(pipeline, first, second, figures):
    record = pipeline().extract(combined(first, second))
    found = [figure for conflict in record.conflicts for figure in conflict.figures]
    assert [record.text[slice(*figure.span)] for figure in found] == figures
    told = explain.conflicts(record)
    assert (f"a.txt: {first}" in told and f"b.txt: {second}" in told) if figures else not told
