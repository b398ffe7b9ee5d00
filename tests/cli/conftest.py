"""Fixtures of the command-line tests. Every test runs in an empty directory of its own."""

import pytest
from browsers import BROWSERS, Visitor, serving


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    monkeypatch.delenv("COVFOLD_DIALECT", raising=False)
    monkeypatch.delenv("LCOV_HOME", raising=False)


@pytest.fixture(scope="module", params=BROWSERS)
def driver(request):
    with BROWSERS[request.param]() as browser:
        browser.set_window_size(1300, 900)
        yield browser


@pytest.fixture
def visitor(driver, tmp_path):
    with serving(tmp_path) as server:
        yield Visitor(driver, server)
        is_chromium = driver.name.startswith("chrome")
        messages = [entry["message"] for entry in driver.get_log("browser")] if is_chromium else []
        driver.get("about:blank")
    assert all(("script" in m.lower() and server.policy) or "search.js" in m for m in messages)
