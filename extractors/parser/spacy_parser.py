"""spaCy as the parser. Its English models use ClearNLP's labels, which are turned into Universal Dependencies."""

from collections.abc import Sequence

from esr.errors import ModelError, UsageError
from esr.protocols import Runtime
from esr.text.segment import bodies, split_sentences
from esr.tree import Document, Token, Tree

from .clearnlp import to_universal


class SpacyParser:
    """Its argument is the name or folder of a spaCy pipeline."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        name = argument or "en_core_web_sm"
        try:
            import spacy

            self._nlp = spacy.load(name, exclude=["ner", "lemmatizer"])
        except ImportError:
            raise UsageError(
                "The spacy parser needs the spacy extra: pip install '.[spacy]' in the checkout."
            ) from None
        except OSError:
            raise ModelError(f"spaCy has no pipeline {name!r}. Install it: python -m spacy download {name}") from None

    def parse(self, texts: Sequence[str]) -> list[Document]:
        documents = []
        for text in texts:
            sentences = split_sentences(text)
            documents.append(Document(text, sentences, [self._tree(text, *span) for span in bodies(text, sentences)]))
        return documents

    def _tree(self, text: str, start: int, end: int) -> Tree:
        from spacy.tokens import Doc

        words = [word for word in self._nlp.make_doc(text[start:end]) if not word.is_space]
        starts = [position == 0 for position in range(len(words))]
        parsed = self._nlp(Doc(self._nlp.vocab, [word.text for word in words], sent_starts=starts))
        tokens = [
            Token(
                w.text, start + w.idx, start + w.idx + len(w), p.pos_, p.tag_, -1 if p.head == p else p.head.i, p.dep_
            )
            for w, p in zip(words, parsed)
        ]
        universal = "dobj" not in self._nlp.get_pipe("parser").labels
        return Tree(tokens if universal else to_universal(tokens))
