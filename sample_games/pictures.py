"""This script rebuilds every picture in docs/images/. It needs Chromium on the PATH.

    python sample_games/pictures.py            # all pictures
    python sample_games/pictures.py teacher    # only one group: heatmap, board, million-games, teacher or researcher

It runs the examples of a page and then captures what they wrote, so each picture is what a reader of that page gets.
The heatmap takes a few minutes, because 20,000 games are played for it.
"""

import doctest
import io
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from unittest import mock

from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image
from playwright.sync_api import sync_playwright

import uttt_notation as uttt

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
COMMAND = Path(sys.executable).with_name("uttt")
DESKTOP = {"width": 1100, "height": 760}
PHONE = {"width": 390, "height": 700}
PALETTE_SIZE = 255


def save_picture(name, png):
    """Write the bytes `png` to docs/images/NAME.png, with a palette, which makes the file much smaller."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    reduced = picture.quantize(PALETTE_SIZE, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    reduced.save(DOCS / "images" / f"{name}.png", optimize=True)


def save_figure(name, figure, dpi):
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi)
    save_picture(name, png.getvalue())


def run_examples(page):
    """Run a page's commands and Python examples in the working directory. The docs tests check their output."""
    variables = {}
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(doctest.script_from_examples(code), variables)
        elif language in ("console", "sh"):
            prompt = r"\$ " if language == "console" else ""
            for command in re.findall(rf"^{prompt}(.+)", code, re.MULTILINE):
                subprocess.run(command, shell=True, capture_output=True, check=False)


@contextmanager
def open_in_browser(path, viewport):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=viewport)
        page.goto(Path(path).resolve().as_uri())
        yield page


def save_screenshot(name, page):
    page.mouse.move(0, 0)
    save_picture(name, page.screenshot(animations="disabled"))


def show_turning_point(page):
    page.get_by_role("tab", name="Review").click()
    if page.viewport_size == PHONE:
        page.get_by_role("button", name="Moves").click()
    page.get_by_role("button", name="Show it").click()
    page.wait_for_selector(".squares .best")


def draw_heatmap():
    save_figure("heatmap", uttt.figure(uttt.generate(20000, players=[30, 100, 300])), dpi=90)


def draw_board_pictures():
    run_examples(DOCS / "board.md")
    save_picture("slide", Path("slide.png").read_bytes())
    uttt.board(["sample_games/annotated.upgn", "sample_games/club.upgn"], "review.html")
    with open_in_browser("review.html", DESKTOP) as page:
        show_turning_point(page)
        page.wait_for_selector(".squares .best.proved")
        save_screenshot("review", page)


def draw_million_games_pictures():
    run_examples(DOCS / "guides/million-games.md")
    with open_in_browser("report.html", DESKTOP) as page:
        save_screenshot("report", page)


def draw_pdf(name, *arguments):
    """Run a command that writes a PDF of one page, and catch its matplotlib figure on the way into the file."""
    with (
        mock.patch.object(PdfPages, "savefig", lambda pdf, figure: save_figure(name, figure, dpi=70)),
        mock.patch.object(sys, "argv", ["uttt", *arguments, "-o", "unused.pdf"]),
        suppress(SystemExit),
    ):
        runpy.run_path(str(COMMAND), run_name="__main__")


def draw_teacher_pictures():
    run_examples(DOCS / "guides/teacher.md")
    draw_pdf("sheet", "sheet")
    draw_pdf("poster", "standings", "term")
    with open_in_browser("club.html", DESKTOP) as page:
        save_screenshot("handout", page)
    with open_in_browser("board.html", PHONE) as page:
        for move in next(uttt.read("term/grids-1.txt")).moves[:15]:
            page.locator(f'.squares [aria-label^="{move},"]').click()
        save_screenshot("phone-record", page)
    with open_in_browser("reviewed.html", PHONE) as page:
        show_turning_point(page)
        save_screenshot("phone-review", page)


def draw_researcher_pictures():
    run_examples(DOCS / "guides/researcher.md")
    for name in ("free-choices", "boards"):
        save_picture(name, Path(f"{name}.png").read_bytes())


GROUPS = {
    "board": draw_board_pictures,
    "million-games": draw_million_games_pictures,
    "teacher": draw_teacher_pictures,
    "researcher": draw_researcher_pictures,
    "heatmap": draw_heatmap,
}

if __name__ == "__main__":
    os.environ["PATH"] = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    for group in sys.argv[1:] or GROUPS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for name in ("sample_games", "examples"):
                Path(name).symlink_to(ROOT / name)
            GROUPS[group]()
