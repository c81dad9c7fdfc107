"""The summarizers that esr is compared with. Each gives a summary for each text, and imports only what it needs.

    python benchmarks/baselines.py NAME ARTICLES.jsonl [CONVERTED_FOLDER]

bart-large-cnn has its publisher's generation settings, and reads a source's first 1,024 tokens.
"""

import json
import re
import sys
from pathlib import Path

MODEL = "facebook/bart-large-cnn"


def on_transformers(texts, device="cpu"):
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    on_gpu = device != "cpu" and torch.cuda.is_available()
    device, dtype, size = ("cuda", torch.float16, 20) if on_gpu else ("cpu", torch.float32, 1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, dtype=dtype).to(device)
    for start in range(0, len(texts), size):
        inputs = tokenizer(
            texts[start : start + size], truncation=True, padding=True, return_tensors="pt", max_length=1024
        )
        ids = model.generate(**inputs.to(device))
        yield from (summary.strip() for summary in tokenizer.batch_decode(ids, skip_special_tokens=True))


def on_ctranslate2(texts, folder, device="cpu"):
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.enable_truncation(1024)
    outputs = ctranslate2.Translator(str(folder), device, compute_type="int8").translate_batch(
        [tokenizer.encode(text).tokens for text in texts],
        target_prefix=[["<s>"]] * len(texts),
        max_batch_size=4,
        beam_size=4,
        length_penalty=2,
        no_repeat_ngram_size=3,
        min_decoding_length=56,
        max_decoding_length=142,
    )
    for output in outputs:
        yield tokenizer.decode([tokenizer.token_to_id(token) for token in output.hypotheses[0]]).strip()


class _Tokenizer:
    """What sumy asks of one. Its own needs a download from NLTK."""

    def to_sentences(self, text):
        from common import sentences

        return sentences(text)

    def to_words(self, sentence):
        return re.findall(r"[^\W\d_][\w'-]*", sentence)


def lexrank_order(text):
    """A text's sentences, and their positions from sumy's best to its worst."""
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer, ranked = LexRankSummarizer(Stemmer("english")), []
    summarizer.stop_words = get_stop_words("english")
    document = PlaintextParser.from_string(text, _Tokenizer()).document
    summarizer(document, lambda rated: ranked.extend(item.order for item in rated) or [])
    return [str(sentence) for sentence in document.sentences], ranked


def lexrank(texts):
    for own, ranked in map(lexrank_order, texts):
        yield " ".join(own[position] for position in sorted(ranked[:3]))


def lead(texts):
    from common import sentences

    return (" ".join(sentences(text)[:3]) for text in texts)


if __name__ == "__main__":
    name, path, *more = sys.argv[1:]
    articles = [json.loads(line)["text"] for line in Path(path).read_text().splitlines()]
    print(*globals()[name](articles, *more), sep="\n")
