"""A real browser, for the tests of pages."""

import shutil

import pytest

DESK = {"width": 1280, "height": 800}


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
