"""Things to print: the score sheet and sheets of puzzles."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO

from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..basics.errors import UtttError
from ..basics.text import format_count, shorten_text
from ..engine.puzzles import GRADE_TAG
from ..game.rules import Rules
from ..game.squares import row_column
from ..game.state import SIDES
from ..notations.moves import Notation
from ..records.game_tree import GameTree
from .board_figure import draw_position
from .figure_style import GREY, INK, frame_board, styled
from .text_format import game_title

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN = 14
_SOLUTIONS_A_PAGE = 12


def paper_size(paper: str) -> tuple[float, float]:
    if paper.lower() not in PAPERS:
        raise UtttError(f"the paper is A4 or Letter, not {paper!r}")
    return PAPERS[paper.lower()]


def sheet_rows(rules: Rules) -> int:
    """Enough numbered rows for the longest game. A lost turn takes a cell too."""
    return (365 if rules.recursive else 41) * (1 + rules.lose_turn)


def instructions(rules: Rules, notation: Notation) -> list[str]:
    drawn = [] if rules.recursive else ["Or just play on the grid, and write each mark's number beside it: X1, O2, X3."]
    lost = ["Write -- for a lost turn."] if rules.lose_turn else []
    return [
        f"Write each move in {notation.name} notation ({notation.meaning}): "
        f"the very centre is {notation.square_names[9**notation.levels // 2]}.",
        "If O starts, leave X's first box empty.",
        *lost,
        *drawn,
    ]


class _Page:
    """A page to draw on in millimetres from its top left."""

    def __init__(self, paper: str) -> None:
        self.width, self.height = paper_size(paper)
        self.figure = Figure((self.width / 25.4, self.height / 25.4), facecolor="white")
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        self.axes.set_axis_off()

    def text(self, x: float, y: float, text: str, size: float = 10, **style: str) -> None:
        self.axes.text(x, y, text, {"fontsize": size, "va": "center", **style})

    def box(self, x: float, y: float, width: float, height: float, colour: str = INK) -> None:
        self.axes.add_patch(Rectangle((x, y), width, height, fill=False, edgecolor=colour, linewidth=0.6))

    def square(self, x: float, y: float, side: float) -> Axes:
        return self.figure.add_axes(
            (x / self.width, 1 - (y + side) / self.height, side / self.width, side / self.height)
        )


def _write(pages: Iterable[_Page], stream: IO[bytes]) -> None:
    with styled(), PdfPages(stream, metadata={"CreationDate": None}) as pdf:
        for page in pages:
            pdf.savefig(page.figure)


def write_score_sheet(stream: IO[bytes], rules: Rules, notation: Notation, paper: str) -> None:
    _write(_score_pages(rules, notation, paper), stream)


def _score_pages(rules: Rules, notation: Notation, paper: str) -> Iterable[_Page]:
    page = _Page(paper)
    inner = page.width - 2 * MARGIN
    page.text(MARGIN, 16, "Ultimate Tic-Tac-Toe score sheet", 15, weight="bold")
    page.text(page.width - MARGIN, 16, textwrap.fill(f"{rules} rules", 40), 9, ha="right")
    x = float(MARGIN)
    for name, share in {"Player X": 0.36, "Player O": 0.36, "Date": 0.18, "Round": 0.1}.items():
        page.text(x + 1.5, 24.5, name, 7.5, color=GREY)
        page.box(x, 22, inner * share, 11)
        x += inner * share
    for x, question, answers in ((MARGIN, "Who started?", "X O"), (MARGIN + inner * 0.36, "Who won?", "X O Draw")):
        page.text(x, 39, question)
        for place, answer in enumerate(answers.split()):
            page.box(x + 26 + 14 * place, 36.8, 4, 4)
            page.text(x + 31.5 + 14 * place, 39, answer)

    side = inner if rules.recursive else 112
    _labelled_board(page.square(MARGIN, 46, side), notation, side)
    sentences = rules.describe() + instructions(rules, notation)
    x, y, width = (MARGIN, 50 + side, 135) if rules.recursive else (MARGIN + side + 5, 46, 46)
    text = ("\n" if rules.recursive else "\n\n").join(textwrap.fill(sentence, width) for sentence in sentences)
    page.text(x, y, text, 7.5 if text.count("\n") < 33 and not rules.recursive else 6.3, va="top")

    blocks, top, number = 2 if max(map(len, notation.square_names)) > 8 else 3, 46.0 + side + 6, 1
    while number <= sheet_rows(rules):
        if rules.recursive or number > 1:
            yield page
            page, top = _Page(paper), MARGIN
        rows = min(int((page.height - MARGIN - top) / 6.4) - 1, -(-(sheet_rows(rules) - number + 1) // blocks))
        _move_table(page, top, number, rows, blocks, min((page.height - MARGIN - top) / (rows + 1), 8))
        number += rows * blocks
    yield page


def _labelled_board(axes: Axes, notation: Notation, side: float) -> None:
    size = 3**notation.levels
    frame_board(axes, size, labels=False)
    for square, name in enumerate(notation.square_names):
        row, column = row_column(square, notation.levels)
        lines = name.replace("/", "/\n") if len(name) > 8 else name
        points = min(8.0, 4.3 * side / size / max(map(len, lines.split())))
        axes.text(column + 0.06, row + 0.08, lines, fontsize=points, va="top", color="#555555")


def _move_table(page: _Page, top: float, number: int, rows: int, blocks: int, height: float) -> None:
    width = (page.width - 2 * MARGIN) / blocks
    for block in range(blocks):
        left = MARGIN + block * width
        for side, name in enumerate(SIDES):
            x = left + 9 + side * (width - 9) / 2
            page.text(x + (width - 9) / 4, top + height / 2, name, weight="bold", ha="center")
            for row in range(1, rows + 1):
                page.box(x, top + row * height, (width - 9) / 2, height, GREY)
        for row in range(rows):
            page.text(left + 8, top + (row + 1.5) * height, str(number + block * rows + row), 8, ha="right")


def write_puzzle_sheet(stream: IO[bytes], puzzles: Sequence[GameTree], paper: str) -> None:
    """Six puzzles a page, the easiest first, and the solutions after the last."""
    graded = sorted(puzzles, key=lambda puzzle: int(puzzle.tags[GRADE_TAG]))
    _write(chain(_puzzle_pages(graded, paper), _solution_pages(graded, paper)), stream)


def _puzzle_pages(puzzles: Sequence[GameTree], paper: str) -> Iterable[_Page]:
    for start in range(0, len(puzzles), 6):
        page = _Page(paper)
        page.text(MARGIN, 14, "Find the winning move", 15, weight="bold")
        page.text(page.width - MARGIN, 14, "The shaded squares can be played.", 9, ha="right")
        step = (page.height - 26) / 3
        for place, puzzle in enumerate(puzzles[start : start + 6]):
            x, y = MARGIN + 8 + place % 2 * (page.width / 2 - MARGIN), 22 + place // 2 * step
            moves = format_count(int(puzzle.tags[GRADE_TAG]), "move")
            page.text(
                x, y + 2, f"{start + place + 1}. {SIDES[puzzle.start.turn]} to play and win in {moves}", weight="bold"
            )
            page.text(x, y + 6.5, shorten_text(f"{puzzle.rules} rules", 60), 7)
            axes = page.square(x, y + 10, step - 19)
            draw_position(axes, puzzle.start, scale=0.7, notation=puzzle.notation)
            axes.tick_params(labelsize=8)
        yield page


def _solution_pages(puzzles: Sequence[GameTree], paper: str) -> Iterable[_Page]:
    for start in range(0, len(puzzles), _SOLUTIONS_A_PAGE):
        page = _Page(paper)
        page.text(MARGIN, 14, "Solutions", 15, weight="bold")
        page.text(page.width - MARGIN, 14, "Each is shown against the longest defence.", 9, ha="right")
        for place, puzzle in enumerate(puzzles[start : start + _SOLUTIONS_A_PAGE]):
            y = 26 + place * (page.height - 36) / _SOLUTIONS_A_PAGE
            source = f"{shorten_text(game_title(puzzle.tags), 36)}, {puzzle.tags['Source']}"
            page.text(MARGIN, y, f"{start + place + 1}.", weight="bold")
            page.text(MARGIN + 10, y, _solution(puzzle), 9.5, weight="bold")
            page.text(MARGIN + 10, y + 2.8, textwrap.fill(puzzle.main.moves[-1].comments[-1], 110), 8.5, va="top")
            page.text(page.width - MARGIN, y + 12, source, 7, ha="right", color="#555555")
        yield page


def _solution(puzzle: GameTree) -> str:
    moves = zip(puzzle.positions(), puzzle.main.squares, strict=False)
    return ",  ".join(f"{SIDES[state.turn]} {puzzle.move_notation.square_names[square]}" for state, square in moves)
