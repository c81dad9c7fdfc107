"""Stanza as the parser."""

from collections.abc import Sequence
from typing import Any

from esr.errors import ModelError, UsageError
from esr.protocols import Runtime
from esr.text.segment import bodies, split_sentences, split_tokens
from esr.tree import Document, Token, Tree


class StanzaParser:
    """Its argument is Stanza's model folder. `nlp` stands in for the pipeline that would be loaded from it."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None, nlp: Any = None) -> None:
        self._nlp = nlp or _load(argument, runtime or Runtime())

    def parse(self, texts: Sequence[str]) -> list[Document]:
        documents = []
        for text in texts:
            sentences = split_sentences(text)
            spans = [split_tokens(text, body) for body in bodies(text, sentences)]
            parsed = self._nlp([[text[start:end] for start, end in sentence] for sentence in spans])
            trees = [
                Tree(
                    [
                        Token(text[a:b], a, b, w.upos, w.xpos or "", w.head - 1, w.deprel)
                        for (a, b), w in zip(own, sentence.words, strict=True)
                    ]
                )
                for own, sentence in zip(spans, parsed.sentences, strict=True)
            ]
            documents.append(Document(text, sentences, trees))
        return documents


def _load(folder: str | None, runtime: Runtime) -> Any:
    try:
        import stanza
    except ImportError:
        raise UsageError("The stanza parser needs the stanza extra: pip install '.[stanza]' in the checkout.") from None
    try:
        return stanza.Pipeline(
            "en",
            processors="tokenize,pos,lemma,depparse",
            tokenize_pretokenized=True,
            download_method=None,
            use_gpu=runtime.device != "cpu",
            logging_level="ERROR",
            **({"dir": folder} if folder else {}),
        )
    except (OSError, ValueError) as error:
        raise ModelError(
            "Stanza's English model is not installed. Get it: python -c \"import stanza; stanza.download('en')\""
        ) from error
