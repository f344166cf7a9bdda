"""Writes one player's homework as a PDF: the advice, the exercises and the answers, each on pages of their own."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import IO

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..basics.text import shorten_text
from ..coaching.game_study import Exercise
from ..coaching.profile import PlayerProfile, Weakness
from ..game.squares import row_column
from . import coach_text
from .board_figure import draw_position
from .figure_style import BLUE, GREEN, ORANGE
from .pdf_page import MARGIN, PdfPage, write_pdf

_ROWS, _COLUMNS = 3, 2
_EXERCISES_PER_PAGE = _ROWS * _COLUMNS
_FAINT_TEXT = "#555555"
_MAX_GAMES_IN_TREND = 6
_EXAMPLE_WIDTH = 45
_MAX_WHY_LENGTH = 600
# The height of a line and the average width of a character, in millimetres for each point of the font's size.
_LINE_HEIGHT, _CHARACTER_WIDTH = 0.45, 0.195
# The most room that one answer can need, in millimetres.
_MAX_ANSWER_HEIGHT = 45


def write_homework(stream: IO[bytes], profile: PlayerProfile, paper: str, max_exercises: int | None = None) -> None:
    """Write the PDF. By default it has one page of exercises."""
    exercises = choose_exercises(profile, max_exercises or _EXERCISES_PER_PAGE)
    name = shorten_text(profile.player, 30)
    pages = chain(
        _advice_pages(profile, name, paper),
        _exercise_pages(exercises, name, paper),
        _answer_pages(exercises, name, paper),
    )
    write_pdf(pages, stream)


def choose_exercises(profile: PlayerProfile, count: int) -> list[Exercise]:
    """Return the most useful exercises whose answers the homework does not give away.

    The first page shows the answers of its examples. Two errors in a row often have the same answer too.
    """
    examples = [weakness.example for weakness in profile.weaknesses]
    chosen: list[Exercise] = []
    for exercise in profile.practice_order():
        same_game = (other for other in (*examples, *chosen) if other.game is exercise.game)
        if len(chosen) < count and all(abs(other.move_number - exercise.move_number) > 1 for other in same_game):
            chosen.append(exercise)
    return chosen


def _add_paragraph(
    page: PdfPage, left: float, top: float, text: str, size: float = 9, width: float = 0, **style: str
) -> float:
    """Add text that wraps at `width`, or else at the right margin. Returns where the next paragraph can start."""
    width = width or page.width - MARGIN - left
    lines = textwrap.wrap(text, int(width / (_CHARACTER_WIDTH * size)))
    page.add_text(left, top, "\n".join(lines), size, va="top", **style)
    return top + len(lines) * _LINE_HEIGHT * size + 1


def _add_section_heading(page: PdfPage, top: float, heading: str) -> float:
    return _add_paragraph(page, MARGIN, top + 2, heading, 12, weight="bold", color=BLUE)


def _add_diagram(page: PdfPage, left: float, top: float, width: float, exercise: Exercise, scale: float) -> Axes:
    axes = page.add_board_axes(left, top, width)
    draw_position(axes, exercise.state, exercise.previous_move, scale, exercise.game.notation)
    axes.tick_params(labelsize=11 * scale, pad=1)
    return axes


def _advice_pages(profile: PlayerProfile, name: str, paper: str) -> Iterator[PdfPage]:
    page = PdfPage(paper)
    page.add_heading(14, f"Homework for {name}", "")
    top = _add_paragraph(page, MARGIN, 19, coach_text.describe_results(profile), color=_FAINT_TEXT)

    top = _add_section_heading(page, top, "What you do well")
    strengths = [f"{record.skill.strength}. {coach_text.describe_strength(record)}" for record in profile.strengths]
    for sentence in strengths or [coach_text.NO_STRENGTHS]:
        top = _add_paragraph(page, MARGIN, top, sentence)

    top = _add_section_heading(page, top, "What to work on")
    if profile.weaknesses:
        key = f"{coach_text.CHANCES_NOTE} Your move is orange, and a better one is green."
        top = _add_paragraph(page, MARGIN, top, key, 7.5, color=_FAINT_TEXT)
    for weakness in profile.weaknesses:
        _add_weakness(page, top + 1, profile, weakness)
        top += _EXAMPLE_WIDTH + 6
    if not profile.weaknesses:
        top = _add_paragraph(page, MARGIN, top, coach_text.NO_WEAKNESSES)

    top = _add_section_heading(page, top, "How you are getting on")
    top = _add_paragraph(page, MARGIN, top, coach_text.describe_trend(profile))
    for point in coach_text.trend_points(profile)[-_MAX_GAMES_IN_TREND:]:
        page.add_text(MARGIN, top + 2, point.label, 8)
        page.fill_box(MARGIN + 85, top + 0.6, 0.8 * point.accuracy, 2.8, BLUE)
        page.add_text(MARGIN + 87 + 0.8 * point.accuracy, top + 2, f"{point.accuracy}%", 8)
        top += 4.2
    top = _add_paragraph(page, MARGIN, top + 1, coach_text.ACCURACY_NOTE, 7.5, color=_FAINT_TEXT)
    if not profile.exercises:
        _add_paragraph(page, MARGIN, top + 4, coach_text.NO_EXERCISES)
    yield page


def _add_weakness(page: PdfPage, top: float, profile: PlayerProfile, weakness: Weakness) -> None:
    record, example = weakness
    axes = _add_diagram(page, MARGIN + 3, top, _EXAMPLE_WIDTH, example, scale=0.5)
    for square, colour in ((example.played, ORANGE), (example.better, GREEN)):
        row, column = row_column(square)
        axes.add_patch(Rectangle((column, row), 1, 1, facecolor=colour, alpha=0.6))
    left = MARGIN + _EXAMPLE_WIDTH + 9
    top = _add_paragraph(page, left, top, record.skill.weakness, 11, weight="bold")
    top = _add_paragraph(page, left, top, coach_text.describe_weakness(profile, record))
    top = _add_paragraph(page, left, top + 1, coach_text.describe_source(example), 7.5, color=_FAINT_TEXT)
    top = _add_paragraph(page, left, top, coach_text.describe_example(weakness))
    _add_paragraph(page, left, top + 1, f"Tip: {record.skill.tip}", style="italic")


def _exercise_pages(exercises: Sequence[Exercise], name: str, paper: str) -> Iterator[PdfPage]:
    for start in range(0, len(exercises), _EXERCISES_PER_PAGE):
        page = PdfPage(paper)
        page.add_heading(14, f"Exercises for {name}", "Circle one shaded square.")
        row_height = (page.height - 28) / _ROWS
        column_width = page.inner_width / _COLUMNS
        for index, exercise in enumerate(exercises[start : start + _EXERCISES_PER_PAGE]):
            row, column = divmod(index, _COLUMNS)
            left = MARGIN + column * column_width
            top = 22 + row * row_height
            task = f"{start + index + 1}. {coach_text.describe_task(exercise)}"
            text_width = column_width - 5
            below_task = _add_paragraph(page, left, top, task, 8.5, text_width)
            source = coach_text.describe_source(exercise)
            _add_paragraph(page, left, below_task - 0.5, source, 6.5, text_width, color=_FAINT_TEXT)
            _add_diagram(page, left + 4, top + 15, row_height - 23, exercise, scale=0.7)
        yield page


def _answer_pages(exercises: Sequence[Exercise], name: str, paper: str) -> Iterator[PdfPage]:
    pending = list(enumerate(exercises, 1))
    while pending:
        page = PdfPage(paper)
        page.add_heading(14, f"Answers for {name}", "Any good move is right.")
        top = 24.0
        while pending and top + _MAX_ANSWER_HEIGHT < page.height:
            number, exercise = pending.pop(0)
            page.add_text(MARGIN, top, f"{number}.", weight="bold", va="top")
            top = _add_paragraph(page, MARGIN + 10, top, coach_text.describe_answer(exercise), 10)
            why = shorten_text(exercise.error.why, _MAX_WHY_LENGTH)
            top = _add_paragraph(page, MARGIN + 10, top, why, color=_FAINT_TEXT) + 5
        yield page
