"""A real browser, for the tests of pages."""

import random
import shutil

import pytest
from tables_in_browser import DESK, PHONE, Person, Server


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def watched_page(browser):
    """A tab without a network, and a list of whatever it logs, raises, asks in a dialog or tries to fetch."""
    context = browser.new_context(viewport=DESK, offline=True)
    page, troubles = context.new_page(), []

    def requested(request):
        if not (
            request.url.startswith("data:") or (request.url.startswith("file:") and request.is_navigation_request())
        ):
            troubles.append(request.url)

    page.on("request", requested)
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    yield page, troubles
    context.close()


@pytest.fixture
def visit(watched_page):
    """`page = visit(path)`. The test fails if any page that it opens is not silent and self-contained."""
    page, troubles = watched_page

    def open_page(path, width=DESK["width"]):
        page.set_viewport_size(DESK | {"width": width})
        page.goto(path.as_uri())
        return page

    yield open_page
    assert troubles == []


@pytest.fixture
def serve(tmp_path):
    servers = []

    def start(*flags, **options):
        servers.append(Server(tmp_path / "table", "--seed", 1, *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def sit(browser):
    """The test fails if the page raises, opens a dialog of the browser's, or asks anything of another server."""
    contexts, troubles = [], []

    def sit_down(server, *, finger=False, size=None):
        contexts.append(browser.new_context(viewport=size or (PHONE if finger else DESK), has_touch=finger))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda asked: asked.url.startswith((server.home, "data:")) or troubles.append(asked.url))
        person = Person(page, random.Random(1), finger=finger)
        person.sit_down(server.address)
        return person

    yield sit_down
    for context in contexts:
        context.close()
    assert troubles == []
