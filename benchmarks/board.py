"""Measures the board in Chromium: how soon it appears, how fast it answers a tap, and how fast its engine is.

python benchmarks/board.py [--browser PROGRAM]
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.engine import Engine
from uttt_notation.render.script_bundler import bundle

# How many evaluations the search gets, and how many nodes the solver gets.
SEARCH_BUDGET = 400_000
GAMES = list(uttt.generate(6, seed=1, players=["engine-1000"]))
# For each row of the table of speeds: the engine's method, which has the same name in Python and in JavaScript, and
# the ply of the positions to give it.
ENGINE_CASES = {"search": ("estimate", 12), "solver": ("prove", 24)}
PHONE = {"width": 360, "height": 640}

RECORD_READY_TIME_JS = """new MutationObserver(() => {
    if (document.querySelector(".is-ready")) window.readyAt ??= performance.now();
}).observe(document, {subtree: true, attributeFilter: ["class"]});"""

# Returns the milliseconds from a click on a square until the browser has finished the next frame.
TIME_TAP_JS = """async (name) => {
    const started = performance.now();
    document.querySelector(`.squares [aria-label^="${name},"]`).click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - started;
}"""

START_ENGINE_JS = """async () => {
    const {Engine, startKernel, unpackBytes, unpackConstants} = scripts;
    await startKernel(await unpackBytes("kernel"), await unpackConstants());
    window.engine = new Engine(await unpackBytes("network"));
}"""

# Returns the nodes or evaluations per second.
TIME_ENGINE_JS = """([method, upgn, ply, budget]) => {
    const {position} = scripts.readGames(upgn)[0].mainLine[ply];
    engine.reset();
    const started = performance.now();
    return engine[method](position, budget).nodes / (performance.now() - started) * 1000;
}"""


def open_board(browser, path):
    page = browser.new_page(bypass_csp=True, viewport=PHONE)
    page.add_init_script(RECORD_READY_TIME_JS)
    page.goto(path.as_uri())
    page.wait_for_selector(".is-ready")
    return page


def print_response_times(browser, path):
    """Print a table row for one page. The taps record three games, while the engine is analysing."""
    ready_times, tap_times = [], []
    for game in GAMES[:3]:
        with open_board(browser, path) as page:
            ready_times.append(page.evaluate("readyAt"))
            page.get_by_role("tab", name="Review").click()
            page.wait_for_selector(".squares .best")
            for move in game.moves:
                tap_times.append(page.evaluate(TIME_TAP_JS, move))
                page.wait_for_timeout(30)
    megabytes = path.stat().st_size / 1e6
    times = f"{median(ready_times):.0f} | {median(tap_times):.0f} | {max(tap_times):.0f}"
    print(f"| {path.stem} | {megabytes:.1f} | {times} |", flush=True)


def native_speed(engine, method, game, ply):
    """Return the nodes or evaluations per second of the library's engine."""
    started = time.perf_counter()
    search_result = getattr(engine, method)(game_to_tree(game).positions()[ply], SEARCH_BUDGET)
    return search_result.work / (time.perf_counter() - started)


def print_engine_speeds(browser, path):
    """Print a table that compares the engine in WebAssembly with the native one, on the same positions."""
    native_engine = Engine(SEARCH_BUDGET, SEARCH_BUDGET)
    page = open_board(browser, path)
    page.evaluate(f"window.scripts = {bundle('encoding', 'kernel', 'upgn-reader', 'engine')}; null")
    page.evaluate(START_ENGINE_JS)
    print("\n| millions per second | native | in the browser | ratio |\n|---|---|---|---|")
    for name, (method, ply) in ENGINE_CASES.items():
        native_speeds, browser_speeds = [], []
        for game in GAMES:
            native_speeds.append(native_speed(native_engine, method, game, ply))
            browser_speeds.append(page.evaluate(TIME_ENGINE_JS, [method, game.upgn(), ply, SEARCH_BUDGET]))
        native, in_browser = median(native_speeds), median(browser_speeds)
        print(f"| {name} | {native / 1e6:.1f} | {in_browser / 1e6:.1f} | {in_browser / native:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", default=shutil.which("chromium"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=arguments.browser)
        empty_page, full_page = Path(folder, "empty.html"), Path(folder, "full.html")
        uttt.board(None, empty_page)
        uttt.board(uttt.generate(200_000), full_page)
        print("| board | MB | ms until it appears | ms per tap, median | at most |\n|---|---|---|---|---|")
        print_response_times(browser, empty_page)
        print_response_times(browser, full_page)
        print_engine_speeds(browser, empty_page)


if __name__ == "__main__":
    main()
