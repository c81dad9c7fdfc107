import pytest
from samples import json_lines, parse_lines

DEAL = "Acme Corp bought Bolt Ltd for $5 million on Monday."

FAULTS = [
    ("name", DEAL, "Acme Corp bought Zenith."),
    ("name", "Ann Lee met the mayor of the town and later Tom Hale.", "Ann Hale met the mayor."),
    ("number", DEAL, "Acme bought Bolt for $6 million."),
    ("number", DEAL, "Acme bought Bolt for $5 billion."),
    ("number", DEAL, "Acme bought Bolt for 5 million euros."),
    ("number", "The crash killed 3 people and injured 12 children.", "The crash killed 12 people."),
    ("number", "Acme reported a loss of $4 million on revenue of $90 million.", "Acme reported a loss of $90 million."),
    ("number", "The fine could reach up to $500.", "The fine could reach $500."),
    ("number", "Repairs will take between six and nine months.", "Repairs will take nine months."),
    ("number", "Unemployment fell to 4 percent.", "Unemployment fell by 4 percent."),
    ("date", DEAL, "Acme bought Bolt on Friday."),
    ("role", DEAL, "Bolt bought Acme."),
    ("role", "Ann Lee sued the county.", "Ann Lee was sued by the county."),
    ("role", "Bolt, a unit of Acme, filed for bankruptcy.", "Acme filed for bankruptcy."),
    ("role", "Tom Hale's lawyer died on Monday.", "Tom Hale died on Monday."),
    ("negation", "The board did not approve the hotel.", "The board approved the hotel."),
    ("negation", "The board did not approve the hotel.", "Board backs hotel"),
    ("negation", "The scan showed no sign of cancer.", "The scan showed cancer."),
    ("negation", "Quay failed to deliver the pumps.", "Quay delivered the pumps."),
    ("negation", "The board approved the hotel.", "The board did not approve the hotel."),
    ("hedge", "The drug may cause headaches.", "The drug causes headaches."),
    ("plan", "Acme plans to close the plant.", "Acme closed the plant."),
    ("condition", "The match will go ahead if the rain stops.", "The match will go ahead."),
    ("condition", "It is not known whether the cast will return.", "The cast will return."),
    ("stance", "Reports that the dam had cracked were denied.", "The dam had cracked."),
    ("hedge", "Did the board approve the merger?", "The board approved the merger."),
    ("qualifier", "The review was originally set for Monday.", "The review was set for Monday."),
    ("attribution", "The firm bribed a judge, a rival claimed.", "The firm bribed a judge."),
    ("stance", "The minister denied that he took the money.", "The minister took the money."),
    ("comment", "The ward will close in June. That is false.", "The ward will close in June."),
    ("qualifier", "The former mayor opened the fair.", "The mayor opened the fair."),
    ("reversal", "Profits rose in May.", "Profits fell in May."),
    ("unsupported", DEAL, "Acme bought Bolt to escape a fraud inquiry."),
    ("unsupported", DEAL, "The weather was lovely."),
    ("empty", DEAL, " "),
]
FAITHFUL = [
    (DEAL, "Acme acquires Bolt for $5 mln"),
    (DEAL, "Bolt was bought by Acme for five million dollars."),
    ("Acme plans to close the plant.", "Acme to shut plant"),
    ("The board did not approve the hotel.", "The board didn't approve the hotel."),
    ("Two cars collided on the bridge, police said.", "Two cars collided."),
    ("Acme may not reopen the plant, a spokesman said.", "Acme may not reopen the plant."),
    ("The firm bribed a judge, a rival claimed.", "A rival says the firm bribed a judge."),
    ("Ann Lee opened a shop. She hired a baker.", "Ann Lee hired a baker."),
    ("The crash killed 3 people and injured 12 children.", "The crash injured 12 children."),
    ("A doctor examined the child.", "A physician examined the child."),
]


@pytest.mark.parametrize(("kind", "text", "summary"), FAULTS)
def test_a_changed_meaning_is_found(pipeline, kind, text, summary):
    record = pipeline().check(text, summary)
    assert kind in [problem.kind for problem in record.problems]
    assert not record.faithful and record.support < 0.5


@pytest.mark.parametrize(("text", "summary"), FAITHFUL)
def test_paraphrase_passes_with_evidence(pipeline, text, summary):
    record = pipeline().check(text, summary)
    assert record.problems == []
    assert record.faithful and all(evidence.facts for evidence in record.evidence)


def test_a_text_supports_itself(pipeline, article):
    assert pipeline().check(article, article).support == 1


def test_two_plain_files(cli, tmp_path):
    (tmp_path / "source.txt").write_text(DEAL)
    (tmp_path / "summary.txt").write_text("Acme bought Bolt. It paid $9 million.")
    arguments = "check", tmp_path / "source.txt", "--summary", tmp_path / "summary.txt"
    result = cli(*arguments)
    assert result.status == 0
    assert (
        "1. ok" in result.out
        and "source: “Acme Corp bought Bolt Ltd" in result.out
        and "number 9 million" in result.out
    )
    assert cli(*arguments, "--fail").status == 3
    assert cli(*arguments[:2]).status == 2


def test_records(cli):
    rows = [{"text": DEAL, "short": "Acme bought Bolt."}, {"text": DEAL, "short": "😀 Acme bought Zenith."}]
    good, bad = parse_lines(cli("check", "-", "--summary-field", "short", stdin=json_lines(rows)).out)
    assert (good["faithful"], bad["faithful"]) == (True, False)
    assert bad["summary"][slice(*bad["problems"][0]["span"])] == "Zenith"


@pytest.mark.parametrize(
    ("summary", "kind"),
    [
        ("The old bridge will reopen until the end of May.", "date"),
        ("The old bridge will reopen the old bridge before the end of May.", "repetition"),
    ],
)
def test_a_changed_time_word_and_a_repeated_phrase_are_found(pipeline, summary, kind):
    record = pipeline().check("The old bridge will reopen before the end of May.", summary)
    assert kind in [problem.kind for problem in record.problems]
    assert record.support < 0.5


def test_a_quoted_i_keeps_its_speaker(pipeline):
    record = pipeline(style="headline").extract('"We lost," Ann Lee replied. "I have two years left on my lease."')
    next(fact for fact in record.facts if "lease" in fact.statement).pin = True
    assert "Lee" in pipeline().rerank(record).summary
