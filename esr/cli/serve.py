"""`esr serve`."""

import ipaddress
import re
import socket
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from esr.cli.settings import RERANK, command
from esr.errors import UsageError
from esr.files import MAX_CHARACTERS
from esr.pipeline import Pipeline
from esr.record import Settings

app = Typer()

_SERVER, _REVIEW = "Server", "Review"
_TOKEN = re.compile(r"[!-~]{12,}")

Host = Annotated[str, Option(help="The address to listen on. Any but loopback needs a token.", rich_help_panel=_SERVER)]
Port = Annotated[int, Option(min=0, max=65535, help="0 takes a free port.", rich_help_panel=_SERVER)]
Token = Annotated[
    str | None, Option(envvar="ESR_TOKEN", help="A secret that requests must bring.", rich_help_panel=_SERVER)
]
Names = Annotated[
    list[str] | None,
    Option("--allow-host", help="Another name of this server. Repeatable. Needs a token.", rich_help_panel=_SERVER),
]
Characters = Annotated[
    int, Option(min=1, max=MAX_CHARACTERS, help="The most text in one request.", rich_help_panel=_SERVER)
]
Queue = Annotated[int, Option(min=1, help="Requests that may wait; more get 503.", rich_help_panel=_SERVER)]
Batch = Annotated[Path | None, Option("--review", help="A batch's output to review.", rich_help_panel=_REVIEW)]
Saved = Annotated[Path | None, Option("--save", help="The .jsonl file that reviews go into.", rich_help_panel=_REVIEW)]


@command(app, RERANK)
def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    token: Token = None,
    names: Names = None,
    max_characters: Characters = 500_000,
    queue: Queue = 64,
    batch: Batch = None,
    saved: Saved = None,
    **settings: Any,
) -> None:
    """Serve a page that shows the evidence and lets you change the summary, and a JSON API."""
    try:
        from esr.web import app as web
    except ModuleNotFoundError as error:
        raise UsageError(f"`esr serve` needs {error.name}. Install it with: pip install 'esr[serve]'") from None
    from esr.web.guard import Limits
    from esr.web.review import Review
    from esr.web.service import Service

    if not token and (names or not _is_loopback(host)):
        raise UsageError("Others could reach this server, so it needs a secret. Set ESR_TOKEN, or pass --token.")
    if token and not _TOKEN.fullmatch(token):
        raise UsageError("A token has at least 12 characters: ASCII letters, digits and signs, without spaces.")
    if (batch is None) != (saved is None):
        raise UsageError("--review and --save go together: the batch to review, and the file that reviews go into.")
    review = Review(batch, saved) if batch and saved else None
    # Settings travel in each request's record, so that requests with different ones can share a batch.
    own = {name: value for name in Settings.__struct_fields__ if (value := settings.pop(name, None)) is not None}
    service = Service(Pipeline(**settings), own, max_characters)
    limits = Limits(max_characters, queue, token, tuple(name.lower() for name in (host, *(names or []))))
    with _listen(host, port) as listener:
        service.warm_up()
        print(f"Serving http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/", flush=True)
        web.serve(web.create_app(service, limits, review), listener)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Pass another --port or --host."
        ) from None
    listener.setsockopt(
        socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
    )  # Else a reply's body waits for its header's receipt.
    return listener
