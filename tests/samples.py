"""Small data for the tests."""

import json

NAMES = ["Ann Lee", "Tom Hale", "Sue Park", "Raj Mehta"]
THINGS = ["the red barn", "a small boat", "the old mill"]

TREEBANK = """\
1\tDogs\t_\tNOUN\tNNS\t_\t2\tnsubj\t_\t_
2\tchase\t_\tVERB\tVBP\t_\t0\troot\t_\t_
3\tcats\t_\tNOUN\tNNS\t_\t2\tobj\t_\t_
4\t.\t_\tPUNCT\t.\t_\t2\tpunct\t_\t_

1\tAnn\t_\tPROPN\tNNP\t_\t4\tnsubj\t_\t_
2-3\tdidn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdid\t_\tAUX\tVBD\t_\t4\taux\t_\t_
3\tn't\t_\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tsell\t_\tVERB\tVB\t_\t0\troot\t_\t_
5\tit\t_\tPRON\tPRP\t_\t4\tobj\t_\t_
6\t.\t_\tPUNCT\t.\t_\t4\tpunct\t_\t_

"""


def pairs():
    return [
        {"text": f"{name} sold {thing} on Monday, while the town slept.", "summary": f"{name} sold {thing}."}
        for name in NAMES
        for thing in THINGS
    ]


def json_lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def parse_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def assert_spans_hold_words(record):
    """Each part's text has its spans' words in order; anything else in it is a supplied word."""
    assert {fact.sentence for fact in record.facts} == set(range(len(record.sentences)))
    for fact in record.facts:
        for part in fact.parts:
            quoted = " ".join(record.text[start:end] for start, end in part.spans).split()
            assert all(0 <= start < end <= len(record.text) for start, end in part.spans)
            assert part.text.split()[len(part.text.split()) - len(quoted) :] == quoted
            assert part is fact.relation or part.text.split() == quoted
