"""The server: the page, the API and the health route behind one guard."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from starlette.middleware import Middleware

from esr import progress
from esr.errors import EsrError, ModelError
from esr.web import api, views
from esr.web.evidence import asset
from esr.web.guard import Guard, Limits, log
from esr.web.review import Review
from esr.web.service import Service

_FILES = {
    "": ("text/html", ["page.html"]),
    "page.css": ("text/css", ["evidence.css", "frame.css", "page.css"]),
    "icon.svg": ("image/svg+xml", ["icon.svg"]),
    **{name: ("text/javascript", [name]) for name in ("evidence.js", "view.js", "review.js", "page.js")},
}


def create_app(service: Service, limits: Limits, review: Review | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens += limits.queue  # A request waits for its batch in a thread.
        yield

    app = FastAPI(
        title="esr",
        version=version("esr"),
        lifespan=lifespan,
        middleware=[Middleware(Guard, limits)],
        docs_url=None,  # FastAPI's two documentation pages load their scripts from the network.
        redoc_url=None,
    )
    app.include_router(api.routes(service))
    app.include_router(views.routes(service, review))

    @app.exception_handler(EsrError)
    async def refuse(request: Request, error: EsrError) -> Response:
        return JSONResponse({"detail": str(error)}, 500 if isinstance(error, ModelError) else 422)

    @app.get("/health", operation_id="health")
    async def health() -> dict[str, str]:
        """Answers once the models are loaded, and never waits for them."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    @app.get("/{name}", include_in_schema=False)
    async def file(name: str = "") -> Response:
        if name not in _FILES:
            raise HTTPException(404)
        kind, parts = _FILES[name]
        return Response("".join(map(asset, parts)), media_type=kind)

    # FastAPI keeps the description that it made first, and it cannot describe the record's types itself.
    app.openapi()["components"] = {
        "schemas": api.schemas(),
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    return app


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Run until interrupted. Stages and libraries quote texts and ids in their notices, so only ours are logged."""
    for handler in progress.log.handlers:
        handler.addFilter(logging.Filter(log.name))
    logging.getLogger().handlers = [logging.NullHandler()]
    config = uvicorn.Config(app, log_config=None, access_log=False, proxy_headers=False, server_header=False, ws="none")
    uvicorn.Server(config).run([listener])
