"""The JSON API, its guard and its batching."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import pairs

from esr.errors import UsageError

httpx = pytest.importorskip("httpx")

TEXT = "Ann Lee sold the red barn to a neighbour on Monday. Tom Hale painted the old mill in June. The town slept."
TOKEN = "a-secret-of-some-length"


class Gate:
    """A selector that waits to be let through, and notes the size of each batch."""

    def __init__(self):
        self.entered, self.opened, self.sizes = Event(), Event(), []

    def score(self, records):
        self.sizes.append(len(records))
        self.entered.set()
        assert self.opened.wait(60)
        if bad := [record.text for record in records if "poison" in record.text]:
            raise UsageError(bad[0])
        return [[0.9] * len(record.facts) for record in records]


def test_the_stages_in_a_row_give_the_record_that_python_gives(client, pipeline):
    api, record = client(), {"id": 2**62 + 1, "text": TEXT, "words": 12, "desk": "local"}
    whole = api.post("/api/summarize", json=record).json()
    for stage in ("extract", "select", "rewrite", "rerank"):
        record = api.post(f"/api/{stage}", json=record).json()
    own = pipeline(selector="lead", rewriter="concat", words=12).summarize(
        {"id": 2**62 + 1, "text": TEXT, "desk": "local"}
    )
    assert whole == record == json.loads(own.to_json())


def test_options_come_from_the_request_then_its_settings_then_the_server(client):
    api = client({"words": 6})
    bodies = [{}, {"settings": {"words": 9}}, {"settings": {"words": 9}, "words": None}]
    records = api.post("/api/summarize", json=[{"text": TEXT, **body} for body in bodies]).json()
    assert [record["settings"]["words"] for record in records] == [6, 9, None]
    assert len(records[0]["summary"].split()) <= 6
    assert api.post("/api/rerank", json={**records[0], "words": None}).json()["summary"] == records[2]["summary"]


def test_a_pin_or_a_new_style_parses_nothing(client, pipeline):
    parser, parsed = pipeline().stages.get("parser"), []

    class Counting:
        def parse(self, texts):
            parsed.extend(texts)
            return parser.parse(texts)

    api = client(parser=Counting())
    shown = api.post("/view/summarize", json={"text": TEXT}).json()
    last = json.loads(shown["record"])["facts"][-1]["id"]
    pinned = api.post("/view/steer", json={"record": shown["record"], "action": "pin", "fact": last}).json()
    headline = api.post("/view/steer", json={"record": shown["record"], "options": {"style": "headline"}}).json()
    assert "slept" in pinned["summary"] and "slept" not in shown["summary"]
    assert not headline["summary"].endswith(".")
    assert parsed == [TEXT]


def test_check_and_a_list_with_a_failure(client):
    rows = [
        {"text": TEXT, "summary": "Tom Hale painted the mill."},
        {"id": "b", "text": TEXT},
        {"text": TEXT, "summary": "Tom Hale painted the mill in July."},
        {"text": TEXT, "summary": "x", "words": 0},
    ]
    replies = client().post("/api/check", json=rows).json()
    assert [(reply["id"], reply.get("faithful"), "error" in reply) for reply in replies] == [
        (0, True, False),
        ("b", None, True),
        (2, False, False),
        (3, None, True),
    ]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"\xff\xfe",
        b'{"text": "\xff"}',
        b"3",
        b"[1]",
        b"{}",
        b'{"text": 3}',
        b'{"text": " "}',
        b'{"text": "\\ud800"}',
        b'{"a":' * 50_000,
        b'{"text": "Rain fell.", "style": "poem"}',
        b'{"text": "Rain fell.", "settings": 3}',
        b'{"text": "Rain fell.", "settings": {"wrods": 3}}',
        b'{"text": "Rain fell.", "format": 9, "settings": {}}',
    ],
    ids=lambda body: repr(body[-24:]),
)
def test_a_malformed_body_gets_422(client, body):
    reply = client().post("/api/summarize", content=body)
    assert reply.status_code == 422
    assert isinstance(reply.json()["detail"], str)


def test_no_edit_of_a_record_breaks_the_server(client):
    api = client()
    record = api.post("/api/summarize", json={"text": TEXT}).json()
    values = st.sampled_from([None, -1, 10**6, "x", [], {}, [[5, 2]], [0, 10**6], [10**6], True])

    @given(st.data())
    def edit(data):
        node = edited = json.loads(json.dumps(record))
        while True:
            key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
            if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.booleans())):
                break
            node = node[key]
        node[key] = data.draw(values)
        assert api.post("/view/steer", json={"record": json.dumps(edited)}).status_code in (200, 422)
        assert api.post("/view/check", json=edited).status_code in (200, 422)

    edit()


def test_a_small_record_cannot_ask_for_huge_work(client):
    api = client()
    record = api.post("/api/summarize", json={"text": TEXT}).json()
    whole = {"span": [0, 5], "facts": [], "fallback": None}
    for change in (
        {"candidates": ["Ann"] * 251},
        {"sentences": [[0, len(TEXT)]] * 300},
        {"evidence": [whole] * 2},
        {"avoid": ["x"] * 101},
    ):
        assert api.post("/api/rerank", json=record | change).status_code == 422


def test_a_request_chooses_no_model_and_names_no_file(client, tmp_path):
    api = client()
    for name in ("rewriter", "parser", "extractor", "preset", "device"):
        reply = api.post("/api/summarize", json={"text": TEXT, name: "paper"})
        assert (reply.status_code, name in reply.json()["detail"]) == (422, True)
    record = api.post("/api/extract", json={"text": TEXT}).json()
    record["settings"] |= {"preset": "paper", "quality": "best"}
    assert api.post("/api/rerank", json=record).json()["settings"] == {"style": "prose", "words": None}
    (private := tmp_path / "private.txt").write_text("The code is swordfish.")
    replies = [
        api.post("/api/summarize", json={"text": str(private), "path": str(private)}),
        api.post("/view/upload", params={"name": str(private)}, content=b"Rain fell."),
        api.get("/evidence.html"),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 404]
    assert not any("swordfish" in reply.text for reply in replies)


def test_too_much_gets_413(client):
    api = client(characters=200)
    replies = [
        api.post("/api/summarize", content=b" " * 1_000_001),
        api.post("/api/summarize", content=(b" " * 100_000 for _ in range(11))),
        api.post("/api/summarize", json={"text": TEXT * 2}),
        api.post("/api/check", json={"text": TEXT, "summary": TEXT * 2}),
        api.post("/api/summarize", json=[{}] * 1001),
        api.post("/view/upload?name=a.txt", content=TEXT * 2),
    ]
    assert [reply.status_code for reply in replies] == [413] * 6


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:9000", "Origin": "http://127.0.0.1:9000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "Desk.example"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example:8000"}, 403),
        ({"Host": "other.example@localhost"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    api = client(hosts=("desk.example",))
    assert api.get("/", headers=headers).status_code == status
    assert api.post("/api/extract", json={"text": "Rain fell."}, headers=headers).status_code == status


def test_a_token_guards_everything_that_holds_text(client):
    api = client(token=TOKEN)
    for given_token, status in (("", 401), (TOKEN[:-1], 401), (TOKEN, 200)):
        headers = {"Authorization": f"Bearer {given_token}"}
        assert api.post("/api/extract", json={"text": "Rain fell."}, headers=headers).status_code == status
        assert api.get("/view/start", headers=headers).status_code == status
    assert api.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "ESR_TOKEN"),
        (["--allow-host", "desk.example"], "ESR_TOKEN"),
        (["--token", "short"], "12 characters"),
        (["--review", "out.jsonl"], "--save"),
    ],
)
def test_an_unsafe_or_incomplete_call_never_listens(cli, monkeypatch, options, cause):
    pytest.importorskip("fastapi")
    monkeypatch.delenv("ESR_TOKEN", raising=False)
    monkeypatch.delattr(socket, "create_server")
    result = cli("serve", *options)
    assert (result.status, cause in result.err) == (2, True)


def test_a_taken_port_is_named(cli):
    pytest.importorskip("fastapi")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli("serve", "--port", taken.getsockname()[1]).err


def test_waiting_requests_share_a_batch_and_a_full_queue_gets_503(client):
    api = client(selector=(gate := Gate()), queue=5)
    rows = [{"id": n, "text": row["text"]} for n, row in enumerate(pairs()[:4])] + [{"text": "Bo sold the poison."}]
    with ThreadPoolExecutor(5) as pool:
        replies = [pool.submit(api.post, "/api/select", json=rows[0])]
        assert gate.entered.wait(60)
        replies += [pool.submit(api.post, "/api/select", json=row) for row in rows[1:]]
        time.sleep(1)
        refused, health = api.post("/api/select", json=rows[0]), api.get("/health")
        gate.opened.set()
    assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (503, "1", 200)
    assert gate.sizes[:2] == [1, 4]
    assert [reply.result().json().get("text") for reply in replies] == [*(row["text"] for row in rows[:4]), None]
    assert replies[-1].result().json() == {"detail": "Bo sold the poison."}
    assert api.post("/api/select", json=rows[0]).status_code == 200


def test_the_description_covers_every_route_and_resolves(client):
    described = client().get("/openapi.json").json()
    stages = ("summarize", "extract", "select", "rewrite", "rerank", "check")
    assert {*described["paths"]} == {"/health", *(f"/api/{stage}" for stage in stages)}
    named = {part.partition('"')[0] for part in json.dumps(described).split("#/components/schemas/")[1:]}
    assert {"Record", "Fact", "Text"} <= named <= described["components"]["schemas"].keys()


def test_the_real_server_matches_replies_to_16_clients_and_logs_no_text(serve, tmp_path):
    def ask(number):
        row = {"id": f"zebra{number}", "text": f"The keeper counted {number + 2} zebras.", "focus": "okapi"}
        return api.post("api/summarize?zebra", json=row).json()

    with (
        (tmp_path / "log").open("w") as log,
        serve("--selector", "lead", "--rewriter", "concat", "--debug", log=log) as (url, process),
    ):
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as api, ThreadPoolExecutor(16) as pool:
            replies = list(pool.map(ask, range(96)))
            assert api.post("api/summarize", content=b"zebra" * 5_000_000).status_code == 413
            assert api.post("api/summarize", content=b"{zebra").status_code == 422
            assert api.post("view/upload?name=zebra.pdf", content=b"zebra").status_code == 422
        process.terminate()
        printed = process.stdout.read()
    assert [(reply["id"], reply["summary"]) for reply in replies] == [
        (f"zebra{n}", f"The keeper counted {n + 2} zebras.") for n in range(96)
    ]
    assert "zebra" not in printed + (tmp_path / "log").read_text()
