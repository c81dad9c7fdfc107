import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import esr

TEXT = "It rained. Bo says that Ann's firm built the mill (in 1990)."
SPACED = "Bo says that Ann 's firm built the mill -LRB- in 1990 -RRB- ."
OPENIE = f"0.9\tContext(Bo says,List([0, 7)))\tSimpleArgument(Ann 's firm,List([13, 24)))\tRelation(built,List([25, 30)))\tSimpleArgument(the mill,List([31, 39)))\t{SPACED}\n"
OUTPUTS = [
    ("openie4", OPENIE),
    ("openie5", OPENIE.replace("List([31, 39))", "List(null)")),
    ("ollie", f"{SPACED}\n0.9: (Ann 's firm; built; the mill)[attrib=Bo says]\n\nIt rained .\nNo extractions found.\n"),
    (
        "ollie",
        f"confidence\targ1\trel\targ2\tenabler\tattribution\ttext\tpattern\tdependencies\n0,9\tAnn 's firm\tbuilt\tthe mill\tNone\tSome(Bo says)\t{SPACED}\tp\td\n",
    ),
    ("clausie", f'{SPACED}\n1\t"Ann \'s firm"\t"built"\t"the mill"\t-50.5\n'),
]


@pytest.mark.parametrize(("name", "content"), OUTPUTS)
def test_a_file_of_triples_is_aligned_and_merges_with_ours(pipeline, tmp_path, name, content):
    (path := tmp_path / "triples").write_text(content)
    fact = pipeline(extractors=[f"{name}:{path}"]).extract(TEXT).facts[-1]
    assert str(fact) == "(Ann's firm; built; the mill) [attribution: Bo says]"
    assert [TEXT[slice(*part.spans[0])] for part in fact.triple] == ["Ann's firm", "built", "the mill"]
    assert (fact.sentence, fact.confidence) == (1, pytest.approx(0.9, abs=0.01))
    merged = pipeline(extractors=["short", f"{name}:{path}"]).extract(TEXT).facts
    assert sorted(["short", name]) in [fact.extractors for fact in merged]


def test_supplied_words_have_no_span(pipeline, tmp_path):
    (path := tmp_path / "triples").write_text(
        "0.4\t\tSimpleArgument(Ann,List(null))\tRelation([is] mayor [of],List(null))\tSimpleArgument(Bath,List(null))\tBath mayor Ann left .\n"
    )
    relation = pipeline(extractors=[f"openie5:{path}"]).extract("Bath mayor Ann left.").facts[-1].relation
    assert (relation.text, relation.spans) == ("is mayor of", [(5, 10)])


def test_the_wrong_format_is_named(pipeline, tmp_path):
    (path := tmp_path / "triples").write_text("Just words.\n")
    with pytest.raises(esr.InputError, match="line 1"):
        pipeline(extractors=[f"openie4:{path}"]).extract(TEXT)


class CoreNlp(BaseHTTPRequestHandler):
    def do_POST(self):
        lines = self.rfile.read(int(self.headers["Content-Length"])).decode().split("\n")
        triple = {
            "subject": "pumps",
            "subjectSpan": [4, 5],
            "relation": "leak",
            "relationSpan": [5, 6],
            "object": "oil",
            "objectSpan": [6, 7],
        }
        self.send_response(200 if "openie" in self.path else 400)
        self.end_headers()
        self.wfile.write(
            json.dumps({"sentences": [{"openie": [triple] * ("leak" in line)} for line in lines]}).encode()
        )


def test_corenlp_through_stanzas_client(pipeline):
    with HTTPServer(("127.0.0.1", 0), CoreNlp) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        extract = pipeline(extractors=[f"corenlp:http://127.0.0.1:{server.server_port}"]).extract
        record = extract("It rained. Acme denied that the pumps leak oil.")
        server.shutdown()
    assert str(record.facts[-1]) == "(pumps; leak; oil) [stance: Acme denied that]"
    with pytest.raises(esr.ModelError, match="No answer"):
        extract("It rained.")
    with pytest.raises(esr.UsageError, match="address"):
        pipeline(extractors=["corenlp"]).extract("It rained.")
