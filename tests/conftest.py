"""Settings and fixtures for all tests: the command run in process, and a browser."""

import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("helpers")

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
os.environ["UTTT_DEBUG"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# The command uses the same threshold. With the default, Python would spend much of the run looking for cycles.
gc.set_threshold(200_000)

# Even headless, Chromium emulates a GPU and draws its own address bar as a web page, which doubles the cost of a test.
# This list of features replaces Playwright's, so its second half repeats the entries that matter here.
DISABLED_FEATURES = [
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "DialMediaRouteProvider", "MediaRouter", "OptimizationHints", "PaintHolding", "Translate",
]  # fmt: skip
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(DISABLED_FEATURES)}",
]


def pytest_collection_finish():
    """Exclude the imported libraries and the collected tests from garbage collection, since they live to the end."""
    gc.freeze()


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """The function `run_command`, which runs `uttt` in this process. The current folder is a new, empty one."""
    from helpers.processes import run_command

    monkeypatch.chdir(tmp_path)
    return run_command


@pytest.fixture(scope="session")
def program():
    """A function that returns the path of a browser, given its possible names.

    If there is none, the test is skipped, or fails when UTTT_NEED_BROWSER is set, as it is in CI.
    """

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if not path:
            (pytest.fail if os.environ.get("UTTT_NEED_BROWSER") else pytest.skip)(f"this needs {names[0]} on PATH")
        return path

    return find


@pytest.fixture(scope="module")
def browser(program):
    """A headless Chromium. It lasts for one file, since Playwright's event loop would disturb other tests."""
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser, tmp_path, monkeypatch):
    """A function that opens an HTML file in Chromium and returns the page.

    After the test, the fixture asserts that the page logged nothing, opened no dialog and made no network request.
    """
    monkeypatch.chdir(tmp_path)
    page, problems = browser.new_page(), []
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: problems.append(str(event)))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or problems.append(request.url))

    def open_file(path, fragment=""):
        page.goto(path.resolve().as_uri() + fragment)
        page.locator(".board-app:not(.is-ready)").last.wait_for(state="detached")
        return page

    yield open_file
    page.close()
    assert problems == []
