import base64
import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from ..server.kit import BUDGET, serving
from .grid import read_series, read_sheets

OFFICE_JS = "https://appsforoffice.microsoft.com/lib/1/hosted/office.js"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    # No name but localhost resolves, and the server's certificate is its own.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--ignore-certificate-errors"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home"), "--size-limit", "1") as running:
        yield running


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 320, "height": 900})
    context.route(OFFICE_JS, lambda route: route.fulfill(path=Path(__file__).with_name("office.js")))
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert not errors


@pytest.fixture
def excel(page, server):
    """Opens the pane in the stand-in host."""

    def open_pane(data=None, url=None, **host):
        data = data or BUDGET.read_bytes()
        usual = {"name": "book.xlsx", "version": "1.20", "active": 0, "file": base64.b64encode(data).decode()}
        usual |= {"sheets": read_sheets(data), "series": read_series(data)}
        page.add_init_script(f"window.host = {json.dumps(usual | host)}")
        page.goto(f"{url or server.url}/excel")
        return page

    return open_pane
