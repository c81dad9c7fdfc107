"""The routes behind the page. The page holds a record as a string and never reads it, so nothing in it is rounded."""

from threading import Lock
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from msgspec import Struct

from esr.errors import RecordError
from esr.reading import read_upload, references
from esr.record import Record
from esr.web.api import reply
from esr.web.evidence import render
from esr.web.review import Review
from esr.web.service import Service, choose_again, decode


class _Steer(Struct, forbid_unknown_fields=True):
    """New options for a record, or one fact's pin or drop turned on or off."""

    record: str
    options: dict[str, Any] = {}
    action: Literal["pin", "drop"] | None = None
    fact: int | None = None


class _Save(Struct, forbid_unknown_fields=True):
    summary: str
    record: str | None = None


def _view(record: Record, editable: bool = True, **more: Any) -> Response:
    shown = {"html": render(record, editable), "summary": record.summary, "settings": record.settings}
    return reply({**shown, "record": record.to_json(), **more})


def routes(service: Service, review: Review | None) -> APIRouter:
    router = APIRouter(prefix="/view", include_in_schema=False)
    reading = Lock()  # A small file can inflate to a large one, and PDF libraries are not safe across threads.

    def admit(record: str, options: dict[str, Any]) -> Record:
        return service.admit(decode(record, dict[str, Any]) | options | {"error": None}, "rerank")

    def under_review(position: int) -> Review:
        if review is None or not 0 <= position < len(review):
            raise HTTPException(404, "There is no such record under review.")
        return review

    @router.get("/start")
    def start() -> Response:
        return reply({"settings": service.settings, "review": review is not None})

    @router.post("/summarize")
    def summarize(request: Request) -> Response:
        return _view(service.one(service.admit(decode(request.state.body, dict[str, Any]), "summarize"), "summarize"))

    @router.post("/check")
    def check(request: Request) -> Response:
        record = service.admit(decode(request.state.body, dict[str, Any]), "check")
        return _view(service.one(record, "check"), editable=False)

    @router.post("/steer")
    def steer(request: Request) -> Response:
        wish: _Steer = decode(request.state.body, _Steer)
        record = admit(wish.record, wish.options)
        if wish.action and not record.error:
            if not (fact := next((fact for fact in record.facts or [] if fact.id == wish.fact), None)):
                raise RecordError(f"The record has no fact {wish.fact}.")
            fact.pin, fact.drop = wish.action == "pin" and not fact.pin, wish.action == "drop" and not fact.drop
        choose_again(record)
        record.candidates = None  # Candidates from another model know nothing of the change either.
        return _view(service.one(record, "rerank"))

    @router.post("/upload")
    def upload(request: Request, name: str) -> Response:
        with reading:
            records = service.within_limits(read_upload(name, request.state.body))
        return reply(
            [
                {"id": str(r.id), "text": r.text, "summary": r.summary or "".join(references(r)[:1]), "error": r.error}
                for r in records
            ]
        )

    @router.get("/review")
    def listing(start: int = 0) -> Response:
        return reply(under_review(start).listing(start))

    @router.get("/review/{position}")
    def open_record(position: int) -> Response:
        record, accepted = under_review(position).open(position)
        return _view(record, id=str(record.id), text=record.text, accepted=accepted)

    @router.post("/review/{position}")
    def save(request: Request, position: int) -> Response:
        wish: _Save = decode(request.state.body, _Save)
        steered = admit(wish.record, {}) if wish.record else None
        under_review(position).save(position, steered, wish.summary)
        return reply({})

    return router
