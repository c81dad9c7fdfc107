"""Candidates from models that esr did not train."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import SUMMARIES, train_writer

import esr
from esr.models.cache import converted
from esr.models.generation import read_config
from esr.models.generator import Generator, Search
from esr.models.subwords import Subwords
from esr.protocols import Runtime

TEXTS = ["The council met on Tuesday. It approved the repair.", "A flood came. The library shut its doors."]


def texts(record):
    return [candidate.text for candidate in record.candidates]


@pytest.fixture
def reads(monkeypatch):
    """What the models are given to read."""
    seen, generate = [], Generator.generate

    def spy(self, inputs, search):
        seen.extend(self.subwords.text(self.subwords.tokens(ids)) for ids in inputs)
        return generate(self, inputs, search)

    monkeypatch.setattr(Generator, "generate", spy)
    return seen


def test_a_model_reads_the_text_and_needs_no_facts(pipeline, writer, reads):
    record = pipeline(rewriter=writer).rewrite(TEXTS[0])
    assert reads == TEXTS[:1] and record.facts is None
    assert len(record.candidates) == 20 and record.summary in SUMMARIES


def test_its_pick_is_checked_and_has_evidence_whether_piped_or_not(pipeline, writer, article):
    run = pipeline(rewriter=writer, candidates=6)
    record = run.summarize(article)
    assert not record.selected and not record.fallback
    assert all(facts for _, facts in record.explained())
    assert run.rerank(run.rewrite(run.select(article))).evidence == record.evidence
    assert run.rerank(record).to_json() == record.to_json()


@pytest.mark.parametrize(("prefix", "options"), [("bart:", {}), ("", {"avoid": ["Tuesday"]})])
def test_on_request_or_when_steered_it_reads_the_chosen_facts(pipeline, writer, reads, prefix, options):
    text = "Ann Lee, a welder from Leeds, sold the old mill. The council met on Tuesday."
    record = pipeline(rewriter=f"{prefix}{writer}", selector="lead", words=7, **options).rewrite(text)
    assert record.selected and "Tuesday" not in reads[0] and "Ann Lee" in reads[0]


def test_all_of_a_long_text_is_read_in_pieces(pipeline, writer, article, reads):
    assert pipeline(rewriter=writer, candidates=2).rewrite(article).summary in SUMMARIES
    assert "".join("".join(reads).split()).startswith("".join(article.split()))


@given(
    st.lists(st.sampled_from(["The council met. ", "books ", "\n\n", "🚀", "x" * 90]), min_size=1), st.integers(8, 40)
)
def test_pieces_fit_and_lose_nothing(tiny, parts, size):
    subwords, text = Subwords(tiny / "seq2seq"), "".join(parts)
    pieces = subwords.pieces(text, size)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(len(subwords.ids(piece)) <= size for piece in pieces)


@pytest.mark.parametrize("decoding", ["nucleus", "mix"])
def test_samples_follow_the_seed_and_not_the_neighbours(pipeline, writer, decoding):
    def run(sources, seed):
        return [texts(r) for r in pipeline(rewriter=writer, decoding=decoding, seed=seed).run(sources, "rewrite")]

    together = run(TEXTS, 1)
    assert run(TEXTS[::-1], 1) == together[::-1] and run(TEXTS[1:], 1) == together[1:]
    assert run(TEXTS, 2) != together and len(set(together[0])) > 2


def test_diverse_groups_open_differently(pipeline, writer):
    record = pipeline(rewriter=writer, decoding="diverse", candidates=4).rewrite(TEXTS[0])
    assert len({tuple(text.split()[:4]) for text in texts(record)}) == len(record.candidates) > 2


def test_our_own_rewriter_takes_the_options_too(pipeline):
    text = "The young mayor opened a large school in the old town on Monday, officials said."
    few, many = (pipeline(candidates=count, decoding="mix").rewrite(text) for count in (1, 12))
    assert len(few.candidates) < len(many.candidates)
    assert all(candidate.evidence and not candidate.aligned for candidate in many.candidates)


def test_the_word_limit_and_the_models_own_drop_whole_sentences(pipeline, writer):
    assert all(
        len(t.split()) <= 8 and t.endswith(".") for t in texts(pipeline(rewriter=writer, words=8).rewrite(TEXTS[0]))
    )
    generator = Generator(converted(str(writer), None, "seq2seq"), Runtime())
    room = len(generator.subwords.ids("The council approved the repair. The library")) + 1
    (cut,) = generator.generate(
        [generator.subwords.wrap(generator.subwords.ids(TEXTS[0]))], Search(4, most_tokens=room)
    )
    assert "The council approved the repair." in [hypothesis.text for hypothesis in cut]
    assert all(hypothesis.text.endswith(".") for hypothesis in cut)


def test_t5_gets_its_prefix(pipeline, tiny, tmp_path, article, reads, quick_cache):
    folder = train_writer(tiny, tmp_path / "t5", article, "t5")
    assert pipeline(rewriter=folder, candidates=2).rewrite(TEXTS[0]).summary in SUMMARIES
    assert reads == [f"summarize: {TEXTS[0]}"]


def test_settings_for_summarization_win(tmp_path):
    tasks = {"summarization": {"min_length": 30}}
    (tmp_path / "config.json").write_text(json.dumps({"max_length": 20, "task_specific_params": tasks, "prefix": None}))
    (tmp_path / "generation_config.json").write_text(json.dumps({"max_length": 90, "min_length": 5}))
    config = read_config(tmp_path)
    assert (config.min_length, config.max_length, config.prefix) == (30, 90, "")


def test_a_converted_folder_takes_its_tokenizer(cli, pipeline, writer, tmp_path):
    folder = shutil.copytree(converted(str(writer), None, "seq2seq"), tmp_path / "converted")
    (folder / "tokenizer.json").unlink()
    done = cli("rewrite", "-", "--rewriter", folder, "--tokenizer", writer, stdin=TEXTS[0])
    assert json.loads(done.out)["summary"] == pipeline(rewriter=writer).rewrite(TEXTS[0]).summary
    without = cli("rewrite", "-", "--rewriter", folder, stdin=TEXTS[0])
    assert without.status == 2 and "--tokenizer" in without.err
    with pytest.raises(esr.ModelError, match="not those of"):
        pipeline(rewriter=folder, tokenizer="facebook/bart-base").rewrite(TEXTS[0])
    with pytest.raises(esr.UsageError, match="goes with"):
        pipeline(tokenizer=writer)
