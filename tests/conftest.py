"""Fixtures: the shipped pipeline, tiny base models made on the spot, and the command line."""

import io
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import esr
from esr.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def article():
    return (ROOT / "data/article.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def pipeline():
    """Makes pipelines that share their loaded models."""
    loaded = {}

    def make(**options):
        made = esr.Pipeline(**options)
        made.stages.loaded = loaded
        return made

    return make


@pytest.fixture(scope="session")
def facts(pipeline):
    """A text's facts as strings, from the given extractors or all."""
    return lambda text, *names: [str(fact) for fact in pipeline(extractors=names or None).extract(text).facts]


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "argv", ["esr", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as exit_:
            main()
        return Result(exit_.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny(tmp_path_factory, article):
    """A RoBERTa, a T5 and a BART of one narrow layer, with random weights."""
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer

    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator(
        [article], vocab_size=500, min_frequency=1, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    folder = tmp_path_factory.mktemp("tiny")
    bpe.save_model(str(folder))
    tokenizer = transformers.RobertaTokenizer.from_pretrained(folder)
    torch.manual_seed(0)
    layers = {
        f"{side}_{key}": value
        for side in ("encoder", "decoder")
        for key, value in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
    }
    models = {
        "encoder": transformers.RobertaModel(
            transformers.RobertaConfig(
                vocab_size=len(tokenizer),
                hidden_size=32,
                num_hidden_layers=1,
                num_attention_heads=2,
                intermediate_size=64,
                max_position_embeddings=514,
            )
        ),
        "t5": transformers.T5ForConditionalGeneration(
            transformers.T5Config(vocab_size=len(tokenizer), d_model=32, d_kv=16, d_ff=64, num_layers=1, num_heads=2)
        ),
        "seq2seq": transformers.BartForConditionalGeneration(
            transformers.BartConfig(vocab_size=len(tokenizer), d_model=32, **layers)
        ),
    }
    for name, model in models.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return folder


@pytest.fixture
def own_cache(tmp_path, monkeypatch, pipeline):
    """An empty cache for the test's own models, which still holds the shipped parser's conversion."""
    from esr.models.cache import cache_folder

    pipeline().extract("Rain fell.")
    (cache := tmp_path / "cache").mkdir()
    for entry in cache_folder().iterdir():
        if entry.is_dir():
            (cache / entry.name).symlink_to(entry)
    monkeypatch.setenv("ESR_CACHE", str(cache))
    return cache
