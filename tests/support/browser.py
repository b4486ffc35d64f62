"""Chromium, driven by Playwright. Import both fixtures into a conftest.py, and use `page`."""

import pytest
from playwright.sync_api import sync_playwright

from tests.support.processes import program

# Playwright itself turns off background networking, updates and sync.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    """One for each module, since Playwright's event loop must not outlive its tests."""
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def page(browser):
    """A fresh tab. The test fails unless `page.errors`, the console's, is empty at its end."""
    with browser.new_context() as context:
        page = context.new_page()
        page.errors = errors = []
        page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert not errors
