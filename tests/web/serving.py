"""Fixtures that serve the control room: on a loopback port, to an HTTP client and to Chromium."""

import shutil
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from andon import app
from andon.faces.web import serving
from andon.faces.web.guards import Exposure
from andon.faces.web.room import Room
from tests.servers import missing


def patient_room(context):
    """A form's work ends within its request, so a busy machine gives the same replies as an idle one."""
    return Room(context, Exposure(), patience_seconds=60)


@contextmanager
def served(room, wrap=None):
    """`wrap` puts a host's application around ours."""
    server = serving.server_for(room)
    if wrap:
        server.config.app = wrap(server.config.app)
    with serving.listen("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield SimpleNamespace(url=url, context=room.context, room=room)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def opened(browser, url, **options):
    """A page that fails its test on any console error, a breach of the content policy included."""
    errors = []
    # A click waits for whatever is moving to stop.
    options = {"viewport": {"width": 1360, "height": 860}, "reduced_motion": "reduce", **options}
    with browser.new_context(base_url=url, **options) as window:
        page = window.new_page()
        page.set_default_timeout(30_000)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert errors == []


def client_of(site, **headers):
    """It carries the CSRF token, unless it is given other headers."""
    return httpx.Client(
        base_url=site.url, headers=headers or {"X-Ops-CSRF": site.room.csrf}, trust_env=False, timeout=60
    )


def settled(page):
    """Waits until no request is under way and no progress is shown."""
    page.locator(".andon:not([aria-busy]):not(:has([data-refresh]))").wait_for()


@pytest.fixture
def client(site):
    with client_of(site) as each:
        yield each


@pytest.fixture
def site(data_dir):
    with app.open_context(data_dir) as context, served(patient_room(context)) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        missing("Chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture
def page(browser, site):
    with opened(browser, site.url) as each:
        yield each
