"""The board in Chromium: how soon it shows and answers a tap, and its engine beside the native one.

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

EVALUATIONS = NODES = 400_000
GAMES = list(uttt.generate(6, seed=1, players=["engine-1000"]))
PLIES = {"search": ("estimate", 12), "solver": ("prove", 24)}

NOTE_WHEN_READY = """new MutationObserver(() => {
    if (document.querySelector(".is-ready")) window.readyAt ??= performance.now();
}).observe(document, {subtree: true, attributeFilter: ["class"]});"""
# To the end of the work on the next frame.
TAP = """async (name) => {
    const started = performance.now();
    document.querySelector(`.squares [aria-label^="${name},"]`).click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - started;
}"""
START_ENGINE = """async () => {
    const packed = (name) => document.getElementById(`packed-${name}`);
    await s.startKernel(await s.unpack(packed("kernel")), await s.unpackJson(packed("facts")));
    window.engine = new s.Engine(await s.unpack(packed("network")));
}"""
THINK = """([method, text, ply, work]) => {
    const {position} = s.readGames(text)[0].root.onwards[ply];
    engine.forget();
    const started = performance.now();
    return engine[method](position, work).work / (performance.now() - started) * 1000;
}"""


def opened(browser, path):
    page = browser.new_page(bypass_csp=True, viewport={"width": 360, "height": 640})
    page.add_init_script(NOTE_WHEN_READY)
    page.goto(path.as_uri())
    page.wait_for_selector(".is-ready")
    return page


def responses(browser, path):
    """While the engine runs."""
    shown, taps = [], []
    for game in GAMES[:3]:
        with opened(browser, path) as page:
            shown.append(page.evaluate("readyAt"))
            page.wait_for_selector(".squares .best")
            for move in game.moves:
                taps.append(page.evaluate(TAP, move))
                page.wait_for_timeout(30)
    size = path.stat().st_size / 1e6
    print(f"| {path.stem} | {size:.1f} | {median(shown):.0f} | {median(taps):.0f} | {max(taps):.0f} |", flush=True)


def native_rate(engine, method, game, ply):
    started = time.perf_counter()
    found = getattr(engine, method)(game_to_tree(game).positions()[ply], EVALUATIONS)
    return found.work / (time.perf_counter() - started)


def speeds(browser, path):
    page, engine = opened(browser, path), Engine(EVALUATIONS, NODES)
    page.get_by_label("Engine", exact=True).uncheck()
    page.evaluate(f"window.s = {bundle('packed', 'kernel', 'reading', 'engine')}; null")
    page.evaluate(START_ENGINE)
    print("\n| million a second | native | in the browser | ratio |\n|---|---|---|---|")
    for name, (method, ply) in PLIES.items():
        pairs = [
            (native_rate(engine, method, game, ply), page.evaluate(THINK, [method, game.upgn(), ply, EVALUATIONS]))
            for game in GAMES
        ]
        native, ours = map(median, zip(*pairs, strict=True))
        print(f"| {name} | {native / 1e6:.1f} | {ours / 1e6:.1f} | {ours / native:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", default=shutil.which("chromium"))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=parser.parse_args().browser)
        uttt.board(None, empty := Path(folder, "empty.html"))
        uttt.board(uttt.generate(200_000), full := Path(folder, "full.html"))
        print("| board | MB | ms until it shows | ms a tap, median | at most |\n|---|---|---|---|---|")
        responses(chromium, empty)
        responses(chromium, full)
        speeds(chromium, empty)
