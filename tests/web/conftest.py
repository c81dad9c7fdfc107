"""Fixtures: the server as a process and in this one, and a page in headless Chromium."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def serve():
    """Runs `esr serve` on a free port of loopback, and gives its address and process."""
    pytest.importorskip("fastapi")

    @contextmanager
    def run(*options, log=None, **environment):
        command = [Path(sys.executable).with_name("esr"), "serve", "--port", "0", *map(str, options)]
        env = {**os.environ, "ESR_TOKEN": "", **environment}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, env=env) as process:
            try:
                line = process.stdout.readline()
                assert line.startswith("Serving http://127.0.0.1:")
                yield line.split()[-1], process
            finally:
                process.terminate()

    return run


@pytest.fixture
def client(pipeline):
    """Makes clients of an app in this process. Its stages are cheap unless a test names others."""
    pytest.importorskip("fastapi")
    from fastapi.testclient import TestClient

    from esr.web.app import create_app
    from esr.web.guard import Limits
    from esr.web.service import Service

    def make(settings=None, review=None, characters=20_000, queue=32, token=None, hosts=(), **stages):
        service = Service(pipeline(**{"selector": "lead", "rewriter": "concat", **stages}), settings or {}, characters)
        app = create_app(service, Limits(characters, queue, token, hosts), review)
        return stack.enter_context(TestClient(app, "http://localhost:8000"))

    with ExitStack() as stack:
        yield make


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed.")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a breach of the content policy, or a request to another site."""
    page, faults, sites = browser.new_page(viewport={"width": 1280, "height": 900}), [], set()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http") and sites.add(request.url.split(":")[1]))
    yield page
    page.close()
    assert faults == []
    assert sites <= {"//127.0.0.1"}
