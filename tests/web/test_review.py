"""Reviewing a batch, and training on what was saved."""

import json

import pytest
from samples import json_lines, pairs, parse_lines

from esr.errors import EsrError
from esr.record import Record
from esr.web.review import Review


@pytest.fixture
def batch(pipeline, tmp_path):
    rows = [
        {"text": row["text"].replace("the town", "the quiet town"), "reference": "Something was sold."}
        for row in pairs()
    ]
    records = list(pipeline(selector="lead", rewriter="concat").run(rows))
    records[5].fallback = True
    records[9] = pipeline().check(records[9], "Bo Jones sold a boat.")
    records[2] = Record.new(rows[2]["text"], 2)
    records[2].error = "No fact fits."
    (path := tmp_path / "out.jsonl").write_text("".join(f"{record.to_json()}\n" for record in records))
    return path


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "reviews.jsonl"


def test_the_doubtful_come_first(batch, saved):
    items = Review(batch, saved).listing(0)["items"]
    assert [(item["id"], item["tone"]) for item in items[:4]] == [
        ("9", "bad"),
        ("5", "warn"),
        ("2", "bad"),
        ("0", "good"),
    ]


def test_a_review_replaces_its_forerunner_and_outlives_the_server(batch, saved):
    before, review, other = batch.read_bytes(), Review(batch, saved), Review(batch, saved)
    review.save(1, None, "A first try.")
    other.save(2, None, "Ann Lee sold the mill.")
    review.save(1, None, review.open(1)[0].summary)
    again = Review(batch, saved)
    assert [again.open(position)[1] for position in range(3)] == [
        None,
        review.open(1)[0].summary,
        "Ann Lee sold the mill.",
    ]
    assert (again.listing(1)["saved"], again.listing(1)["next"]) == (2, 3)
    accepted, edited = parse_lines(saved.read_text())
    assert (accepted["meta"]["review"], accepted["meta"]["original_reference"]) == ("accepted", "Something was sold.")
    assert (edited["meta"]["review"], "error" in edited) == ("edited", False)
    assert batch.read_bytes() == before


def test_no_other_file_is_overwritten(batch, saved, tmp_path):
    (link := tmp_path / "link.jsonl").symlink_to(batch)
    saved.write_text(json_lines(pairs()))
    for target, cause in (
        (link, "the batch itself"),
        (saved, "left alone"),
        (tmp_path / "no/a.jsonl", "no folder"),
        (tmp_path / "a.txt", ".jsonl"),
    ):
        with pytest.raises(EsrError, match=cause):
            Review(batch, target)
    with pytest.raises(EsrError, match="no summary"):
        Review(saved, tmp_path / "new.jsonl")


def test_only_the_record_under_review_is_saved(client, batch, saved):
    api = client(review=Review(batch, saved))
    other = api.get("/view/review/4").json()["record"]
    assert api.post("/view/review/3", json={"record": other, "summary": "Rain."}).status_code == 422
    assert api.post("/view/review/3", json={"summary": " "}).status_code == 422
    assert api.post("/view/review/-1", json={"summary": "Rain."}).status_code == 404
    assert not saved.exists()


@pytest.mark.usefixtures("own_cache")
def test_the_training_commands_learn_from_saved_reviews(client, cli, tiny, batch, saved, tmp_path):
    api = client(review=Review(batch, saved))
    for position in range(3, 12):
        record = api.get(f"/view/review/{position}").json()["record"]
        for action, verb in (("pin", "slept"), ("drop", "sold")):
            fact = next(fact["id"] for fact in json.loads(record)["facts"] if verb in fact["relation"]["text"])
            record = api.post("/view/steer", json={"record": record, "action": action, "fact": fact}).json()["record"]
        assert api.post(
            f"/view/review/{position}", json={"record": record, "summary": "The quiet town slept."}
        ).is_success
    assert (
        cli(
            "train-selector", saved, "-o", tmp_path / "s", "--base", tiny / "encoder", "--epochs", 80, "--rate", 0.01
        ).status
        == 0
    )
    facts = parse_lines(
        cli(
            "select",
            "-",
            "--selector",
            tmp_path / "s",
            stdin="Bo Lee sold the old mill on Monday, while the quiet town slept.",
        ).out
    )[0]["facts"]
    assert "slept" in max(facts, key=lambda fact: fact["score"])["relation"]["text"]
    assert cli("train-rewriter", saved, "-o", tmp_path / "r", "--base", tiny / "seq2seq", "--epochs", 1).status == 0
