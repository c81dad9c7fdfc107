import json

from writers import SUMMARIES

from esr_rewriter import self_train
from esr_rewriter.paraphrase import paraphrase_pairs


def test_the_paraphraser_learns_from_what_a_text_says_twice():
    text = "Rain fell. The mill closed in May after the flood. Dogs bark. The flood shut the mill."
    assert [set(pair) for pair in paraphrase_pairs([text, "One sentence."], 1)] == [
        {"The mill closed in May after the flood.", "The flood shut the mill."}
    ]


def test_two_rounds_resume_and_report(cli, pipeline, writer, tmp_path, monkeypatch):
    rows = [{"text": f"{SUMMARIES[n % 3]} Only {n + 2} came.", "summary": SUMMARIES[n % 3]} for n in range(10)]
    (data := tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    out, taught, train = tmp_path / "model", [], self_train.train_on_texts
    command = ["self-train", data, "-o", out, "--base", writer, "--paraphraser", writer, "--candidates", 4]

    def interrupted_once(pairs, validation, options):
        taught.append((options.output.relative_to(out).as_posix(), pairs))
        if len(taught) == 3:
            raise OSError("The power failed.")
        return train(pairs, validation, options)

    monkeypatch.setattr(self_train, "train_on_texts", interrupted_once)
    assert cli(*command).status == 2
    assert "other data or settings" in cli(*command, "--paraphrase", 0.5).err
    labels = out / "round-1/labels.jsonl"
    whole = labels.read_text()
    labels.write_text(whole[:-30])
    done = cli(*command)
    assert done.status == 0 and labels.read_text() == whole
    assert [name for name, _ in taught] == ["paraphraser", "round-1/model", "round-2/model", "round-2/model"]
    picks = [json.loads(line)["pick"] for line in (out / "round-0/labels.jsonl").read_text().splitlines()]
    assert 0 < sum(pick != label for pick, (_, label) in zip(picks, taught[1][1], strict=True)) <= 2
    assert all(f"round {number}, re-ranked: mean ROUGE" in done.out for number in range(3))
    assert pipeline(rewriter=out, candidates=2).rewrite(rows[0]["text"]).summary in SUMMARIES
