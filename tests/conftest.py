"""Settings and fixtures for all tests: the command run in process, and a browser."""

import json
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner
from uttt_notation.cli.main import build

pytest.register_assert_rewrite("helpers")

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
os.environ["UTTT_DEBUG"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0, input=None):
        result = CliRunner().invoke(build(words[0]), list(map(str, words)), input=input, catch_exceptions=False)
        assert result.exit_code == code, result.stderr
        result.rows = [json.loads(line) for line in result.stdout.splitlines()] if "--json" in words else None
        return result

    return run


@pytest.fixture(scope="session")
def program():
    """Finds a browser by any of its names."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        if not found:
            (pytest.fail if os.environ.get("UTTT_NEED_BROWSER") else pytest.skip)(f"this needs {names[0]} on PATH")
        return found

    return find


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser, tmp_path, monkeypatch):
    """Opens a file, and afterwards checks that it logged nothing and asked for nothing."""
    monkeypatch.chdir(tmp_path)
    page, trouble = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(str(what)))
    page.on("request", lambda asked: asked.url.startswith(("file:", "blob:")) or trouble.append(asked.url))

    def go(path, fragment=""):
        page.goto(path.resolve().as_uri() + fragment)
        page.locator(".desk:not(.is-ready)").last.wait_for(state="detached")
        return page

    yield go
    page.close()
    assert trouble == []
