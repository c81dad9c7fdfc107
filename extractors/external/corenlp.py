"""Stanford OpenIE on a CoreNLP server that the user runs, through Stanza's client."""

from collections.abc import Iterator

from esr.errors import ModelError, RecordError, UsageError
from esr.protocols import Runtime
from esr.record import Fact
from esr.tree import Document

from .align import Aligner, Triple

_PROPERTIES = {"annotators": "tokenize,ssplit,pos,lemma,depparse,natlog,openie", "ssplit.eolonly": "true"}
_SENTENCES_PER_REQUEST = 50


class CoreNlpExtractor:
    """Its argument is the server's address. There is no default: a text goes only where the user sends it."""

    def __init__(self, argument: str | None = None, runtime: Runtime | None = None) -> None:
        if not argument or not argument.startswith(("http://", "https://")):
            raise UsageError("Give the server's address: --extractor corenlp:http://localhost:9000")
        try:
            from stanza.server import CoreNLPClient, StartServer
        except ImportError:
            raise UsageError(
                "The corenlp extractor needs the stanza extra: pip install '.[stanza]' in the checkout."
            ) from None
        self._address = argument
        self._client = CoreNLPClient(endpoint=argument, start_server=StartServer.DONT_START, output_format="json")

    def extract(self, document: Document) -> Iterator[Fact]:
        from stanza.server.client import AnnotationException, TimeoutException

        aligner, spans = Aligner("corenlp", document), document.bodies
        # CoreNLP skips a line that has no token, which would shift every later sentence.
        spans = [(a, b) for a, b in spans if any(character.isalnum() for character in document.text[a:b])]
        for first in range(0, len(spans), _SENTENCES_PER_REQUEST):
            batch = spans[first : first + _SENTENCES_PER_REQUEST]
            lines = "\n".join(" ".join(document.text[a:b].split()) for a, b in batch)
            try:
                sentences = self._client.annotate(lines, properties=dict(_PROPERTIES))["sentences"]
            except (AnnotationException, TimeoutException, ValueError, KeyError) as error:
                raise ModelError(f"No answer from CoreNLP at {self._address}: {str(error)[:200]}") from error
            if len(sentences) != len(batch):
                raise RecordError(f"CoreNLP returned {len(sentences)} sentences for {len(batch)}.")
            for span, sentence in zip(batch, sentences):
                found = sentence.get("openie", [])
                yield from aligner.facts(span, (Triple(t["subject"], t["relation"], t["object"], 1.0) for t in found))
