"""The JSON API, and its OpenAPI description."""

from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response

from esr.errors import RecordError
from esr.pipeline import Stage
from esr.reading import failed
from esr.record import Record
from esr.web.service import MAX_RECORDS, OPTIONS, Service, decode

_STAGES: dict[Stage, str] = {
    "summarize": "Summarize a text, with the facts behind every sentence",
    "extract": "Find the facts of a text",
    "select": "Score the facts, and choose those for the summary",
    "rewrite": "Write candidate summaries of the chosen facts",
    "rerank": "Check the candidates and pick the best. After a pin or drop, choose and write again",
    "check": "Tell whether the text supports `summary`",
}
_REFUSALS = {
    401: "The server has a token, and the request lacks it",
    403: "The Host or Origin header is foreign",
    413: "The body or its text is over the limit",
    422: "The body is malformed, or its one record failed",
    503: "The queue is full; see Retry-After",
}
_REF = "#/components/schemas/{name}"


def reply(value: Any) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def schemas() -> dict[str, Any]:
    """The record's own types, so that the description cannot drift from them."""
    _, known = msgspec.json.schema_components([Record], ref_template=_REF)
    fields = known["Record"]["properties"]
    text = {
        "description": "A text with options. Other fields come back under `meta`. A record may carry options too.",
        "type": "object",
        "required": ["text"],
        "properties": {name: fields[name] for name in ("text", "id", "summary")}
        | {name: known["Settings"]["properties"][name] for name in OPTIONS},
    }
    refusal = {"type": "object", "required": ["detail"], "properties": {"detail": {"type": "string"}}}
    return {**known, "Text": text, "Refusal": refusal}


def _json(*names: str, many: bool = True) -> dict[str, Any]:
    one = [{"$ref": _REF.format(name=name)} for name in names]
    array = {"type": "array", "items": {"anyOf": one}, "maxItems": MAX_RECORDS}
    return {"content": {"application/json": {"schema": {"anyOf": [*one, array]} if many else one[0]}}}


def routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/api")
    refusals: dict[int | str, dict[str, Any]] = {
        code: {"description": cause, **_json("Refusal", many=False)} for code, cause in _REFUSALS.items()
    }

    def admit(row: dict[str, Any], stage: Stage, position: int) -> Record:
        try:
            return service.admit(row, stage, position)
        except RecordError as error:
            return failed(row["id"] if type(row.get("id")) in (str, int) else position, str(error), row)

    def add(stage: Stage, summary: str) -> None:
        @router.post(
            f"/{stage}",
            operation_id=stage,
            summary=summary,
            description="One text or record gives one record. A list gives a list, with `error` on those that failed.",
            response_class=Response,
            responses={200: _json("Record"), **refusals},
            openapi_extra={
                "requestBody": {"required": True, **_json("Text", "Record")},
                "security": [{}, {"token": []}],
            },
        )
        def run(request: Request) -> Response:
            body: Any = decode(request.state.body, dict[str, Any] | list[dict[str, Any]])
            if isinstance(body, dict):
                return reply(service.one(service.admit(body, stage), stage))
            return reply(service.run((admit(row, stage, position) for position, row in enumerate(body)), stage))

    for stage, summary in _STAGES.items():
        add(stage, summary)
    return router
