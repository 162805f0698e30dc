import pytest
from playwright.sync_api import expect, sync_playwright

from app.faces.networks import default_network
from app.faces.reader import FaceReader
from tests.material import program
from tests.web.household import Camera, household

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def reader():
    return FaceReader.load(default_network())


@pytest.fixture
def home(tmp_path, reader):
    """With no camera."""
    with household(tmp_path / "store", reader) as running:
        yield running


@pytest.fixture
def camera():
    return Camera()


@pytest.fixture
def watched(tmp_path, reader, camera):
    with household(tmp_path / "store", reader, [camera]) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """For one module only: while it lives, Playwright's event loop keeps other tests from running their own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """The test fails if a script throws, or if the page's own policy has to block something."""
    faults = []
    with browser.new_context(viewport={"width": 1000, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield page
    assert not faults
