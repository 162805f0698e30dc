"""The page in a real browser, over the real loop. All the tests share the browser, and most share its tab."""

import os
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.material import program
from tests.web.page.steps import LAPTOP

BROWSER = os.environ.get("FAMILIAR_TEST_BROWSER", "chromium")

expect.set_options(timeout=30_000)


def pytest_configure(config):
    config.addinivalue_line("markers", "every_browser: CI runs it with FAMILIAR_TEST_BROWSER=firefox as well")


@pytest.fixture(scope="package")
def browser():
    """For this folder only: while it lives, Playwright's event loop keeps other tests from running their own."""
    with sync_playwright() as playwright:
        if BROWSER == "firefox":  # This channel speaks WebDriver BiDi, so it needs no build of Playwright's own.
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program("firefox-esr"))
        else:
            yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])


@pytest.fixture(scope="package")
def tab(browser):
    """A new one would cost more than most tests. Each test's server has its own port, and so its own storage."""
    return browser.new_page(locale="en-GB", timezone_id="Europe/Berlin")


@pytest.fixture
def page(tab):
    tab.set_viewport_size(LAPTOP)
    with _without_faults(tab):
        yield tab
    tab.unroute_all(behavior="ignoreErrors")
    tab.evaluate("location.protocol === 'http:' && (localStorage.clear(), sessionStorage.clear())")
    tab.goto("about:blank")
    tab.context.clear_cookies()


@pytest.fixture
def device(browser):
    """Opens the page on another device, with Playwright's options."""
    with ExitStack() as stack:

        def open_page(**options):
            context = stack.enter_context(browser.new_context(**{"locale": "en-GB", "viewport": LAPTOP, **options}))
            return stack.enter_context(_without_faults(context.new_page()))

        yield open_page


@contextmanager
def _without_faults(page):
    """The test fails if a script throws, or if the page's own policy has to block something."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: "Content Security Policy" in message.text and faults.append(message.text),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults
