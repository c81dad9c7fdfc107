"""The evidence of many records as one HTML file that needs no server and no network."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TextIO

from esr.record import Record
from esr.web.evidence import asset, render, status, templates


def _digest(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def write_report(records: Iterable[Record], file: TextIO) -> None:
    """Write each record as it arrives: summarized, checked or failed."""
    tones: Counter[str] = Counter()

    def views() -> Iterator[tuple[Record, str]]:
        for record in records:
            tones[status(record).tone] += 1
            yield record, render(record)

    style, script = asset("evidence.css") + asset("frame.css"), asset("evidence.js")
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    page = templates.get_template("report.html")
    file.writelines(page.generate(views=views(), tones=tones, style=style, script=script, policy=policy))
