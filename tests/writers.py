"""Tiny sequence-to-sequence models that finish their sentences, and their conversion without a new process."""

import subprocess
from types import SimpleNamespace

import pytest

SUMMARIES = [
    "The council approved the repair. The library will reopen in March.",
    "The library will reopen in March. A state grant will cover half of the cost.",
    "A flood destroyed the ground floor. The council approved the repair.",
    "Residents have already donated more than 12,000 books.",
]


@pytest.fixture(scope="module")
def quick_cache(tmp_path_factory, pipeline):
    """A cache of the module's own, beside the shipped models' conversions."""
    from esr.models import cache, convert

    def run(command, **options):
        convert.convert(*command[command.index("esr.models.convert") + 1 :])
        return subprocess.CompletedProcess(command, 0)

    pipeline().summarize("Rain fell.")
    folder = tmp_path_factory.mktemp("cache")
    for entry in filter(lambda entry: entry.is_dir(), cache.cache_folder().iterdir()):
        (folder / entry.name).symlink_to(entry)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ESR_CACHE", str(folder))
        patch.setattr(cache, "subprocess", SimpleNamespace(run=run))
        yield folder


def train_writer(tiny, folder, article, kind="bart"):
    """A model with a window of 128 tokens that says one of `SUMMARIES` whatever it reads."""
    import torch
    import transformers

    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny / "seq2seq")
    if kind == "bart":
        config = transformers.BartConfig.from_pretrained(tiny / "seq2seq", max_position_embeddings=128, dropout=0.0)
    else:
        marks = {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
        sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2, "n_positions": 128}
        config = transformers.T5Config(vocab_size=len(tokenizer), dropout_rate=0.0, **marks, **sizes)
        config.task_specific_params = {"summarization": {"prefix": "summarize: ", "max_length": 60}}
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    labels = tokenizer(SUMMARIES, padding=True, return_tensors="pt").input_ids
    labels[labels == tokenizer.pad_token_id] = -100
    optimizer = torch.optim.Adam(model.parameters(), 1e-2)
    for step in range(120):
        inputs = tokenizer([article[5 * step :][: 20 + step]] * len(SUMMARIES), return_tensors="pt")
        model(**inputs, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def writer(tiny, tmp_path_factory, article, quick_cache):
    return train_writer(tiny, tmp_path_factory.mktemp("writer"), article)
