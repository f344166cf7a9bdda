"""Provides the fixture that runs the board's scripts without its interface."""

import pytest

from uttt_notation.render import page_data
from uttt_notation.render.script_bundler import bundle

MODULES = ["encoding", "kernel", "upgn-reader", "upgn-writer", "engine", "game-review", "review-annotations"]


@pytest.fixture(scope="module")
def run_script(browser):
    """A function that runs JavaScript in a page where `scripts` has everything that MODULES export."""
    packed = {
        "kernel": page_data.packed_kernel(),
        "constants": page_data.packed_constants(),
        "network": page_data.packed_network(),
    }
    page = browser.new_page()
    page.set_content(
        "".join(f'<script type="text/plain" id="packed-{name}">{packed[name]}</script>' for name in packed)
    )
    page.evaluate(f"window.scripts = {bundle(*MODULES)}; null")
    start = """async () => {
        await scripts.startKernel(await scripts.unpackBytes("kernel"), await scripts.unpackConstants());
        window.engine = new scripts.Engine(await scripts.unpackBytes("network"));
    }"""
    page.evaluate(start)
    return page.evaluate
